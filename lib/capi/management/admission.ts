// The API server words a denial in a fixed way, and nothing but those words names the policy.
import { listAt, textAt } from "@/lib/kube/fields";
import { refTo, type ObjectRef } from "@/lib/kube/identity";
import { MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS } from "@/lib/kube/kinds";
import { hasLabel } from "@/lib/kube/object";
import type { CacheReader } from "../cache/cache-reader";
import { LABEL } from "../names";

const BY_POLICY = /ValidatingAdmissionPolicy '([a-z0-9.-]{1,253})'/;
const BY_WEBHOOK = /admission webhook "([\w.-]{1,253})" denied the request/;

export const isDenial = (message: string): boolean => BY_POLICY.test(message) || BY_WEBHOOK.test(message);

/** The policy or policy engine that denied a request. A provider's own webhook is neither: it rejects one bad object. */
export function policyNamedIn(reader: CacheReader, message: string): ObjectRef | undefined {
  const [, name] = BY_POLICY.exec(message) ?? [];
  if (name) return { group: VALIDATING_WEBHOOKS.group, kind: "ValidatingAdmissionPolicy", namespace: "", name };
  const [, webhook] = BY_WEBHOOK.exec(message) ?? [];
  if (!webhook) return undefined;
  const configuration = [...reader.ofKind(VALIDATING_WEBHOOKS), ...reader.ofKind(MUTATING_WEBHOOKS)].find((object) =>
    listAt(object, "webhooks").some((listed) => textAt(listed, "name") === webhook),
  );
  return configuration && !hasLabel(configuration, LABEL.provider) ? refTo(configuration) : undefined;
}
