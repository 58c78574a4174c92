import { dump } from "js-yaml";
import type { ObjectView } from "@/lib/api/views";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { isNormal } from "@/lib/capi/model/polarity";
import { Resource } from "@/lib/capi/model/resource";
import { displayName, parseObjectKey } from "@/lib/kube/identity";
import { isReconciledKind } from "@/lib/remedies/reconcile-now";
import { timestampOf } from "./management-cluster";

export function objectView(reader: CacheReader | undefined, key: string): ObjectView | null {
  const ref = parseObjectKey(key);
  const object = ref && reader?.get(ref);
  if (!reader || !ref || !object) return null;
  return {
    object: displayName(ref),
    stale: reader.visibility(ref, ref.namespace) === "unreadable",
    isReconciled: isReconciledKind(ref),
    conditions: new Resource(object).conditions.map((condition) => {
      const { family, type, status, reason, message, since } = condition;
      return { family, type, status, normal: isNormal(condition), reason, message, since: timestampOf(since) };
    }),
    yaml: dump(object, { noRefs: true, lineWidth: -1, skipInvalid: true }),
  };
}
