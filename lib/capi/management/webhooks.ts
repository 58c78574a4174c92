import { fieldsAt, flagAt, listAt, numberAt, textAt, textsAt } from "@/lib/kube/fields";
import { objectKey, refTo, type ObjectRef } from "@/lib/kube/identity";
import {
  CRD,
  DEPLOYMENT,
  ENDPOINT_SLICE,
  kindDefinedBy,
  MUTATING_WEBHOOKS,
  SERVICE,
  VALIDATING_WEBHOOKS,
  type ApiKind,
} from "@/lib/kube/kinds";
import { labelOf, type KubeObject } from "@/lib/kube/object";
import { matchesSelector } from "@/lib/kube/selector";
import type { ReadProblem } from "@/lib/kube/sync-status";
import type { CacheReader } from "../cache/cache-reader";
import { isCapiCrd } from "../cache/watched";
import { LABEL } from "../names";

export interface Webhook {
  type: "conversion" | "admission";
  /** The CRD, or the webhook configuration. */
  definedIn: ObjectRef;
  /** Absent for a webhook that is reached by URL. */
  service?: ObjectRef;
  kinds: ApiKind[];
  /** The provider label on its definition. */
  provider?: string;
  /** The API server's report that a call to it has just failed. */
  problem?: ReadProblem;
}

export function serviceOf(clientConfig: unknown): ObjectRef | undefined {
  const [namespace, name] = [textAt(clientConfig, "service.namespace"), textAt(clientConfig, "service.name")];
  return namespace && name ? { group: SERVICE.group, kind: SERVICE.kind, namespace, name } : undefined;
}

function conversionOf(reader: CacheReader, crd: KubeObject): Webhook[] {
  const kind = kindDefinedBy(crd);
  if (!kind || textAt(crd, "spec.conversion.strategy") !== "Webhook") return [];
  const { problem } = reader.syncStatusOf(kind) ?? {};
  const failed = problem?.cause === "conversion-webhook" ? problem : undefined;
  if (!failed && !isCapiCrd(crd)) return [];
  const service = serviceOf(fieldsAt(crd, "spec.conversion.webhook.clientConfig"));
  const provider = labelOf(crd, LABEL.provider);
  return [{ type: "conversion", definedIn: refTo(crd), service, kinds: [kind], provider, problem: failed }];
}

function admissionOf(configuration: KubeObject, known: ApiKind[]): Webhook[] {
  const names = (rule: unknown, field: string, value: string) =>
    textsAt(rule, field).some((listed) => [value, "*"].includes(listed.split("/")[0] ?? ""));
  return listAt(configuration, "webhooks").flatMap((webhook) => {
    const kinds = known.filter(({ group, plural }) =>
      listAt(webhook, "rules").some((rule) => names(rule, "apiGroups", group) && names(rule, "resources", plural)),
    );
    if (kinds.length === 0 || textAt(webhook, "failurePolicy") === "Ignore") return [];
    const service = serviceOf(fieldsAt(webhook, "clientConfig"));
    const provider = labelOf(configuration, LABEL.provider);
    return [{ type: "admission", definedIn: refTo(configuration), service, kinds, provider }];
  });
}

/** The webhooks without which Cluster API's objects cannot be read or written. */
export function webhooksIn(reader: CacheReader): Webhook[] {
  const crds = reader.ofKind(CRD);
  const known = crds.filter(isCapiCrd).flatMap((crd) => kindDefinedBy(crd) ?? []);
  const configurations = [...reader.ofKind(VALIDATING_WEBHOOKS), ...reader.ofKind(MUTATING_WEBHOOKS)];
  return [
    ...crds.flatMap((crd) => conversionOf(reader, crd)),
    ...configurations.flatMap((configuration) => admissionOf(configuration, known)),
  ];
}

export interface Backend {
  /** `unknown`: Services or their endpoints are not visible. */
  state: "ready" | "no-endpoints" | "missing" | "unknown";
  deployment?: KubeObject;
}

/** A webhook is up if it has a ready endpoint. A successful list proves nothing: it may come from the watch cache. */
export function backendOf(reader: CacheReader, ref: ObjectRef): Backend {
  const { namespace, name } = ref;
  const service = reader.get(ref);
  if (!service) return { state: reader.visibility(SERVICE, namespace) === "listed" ? "missing" : "unknown" };
  const matchLabels = fieldsAt(service, "spec.selector");
  const isSelected = (deployment: KubeObject) =>
    deployment.metadata.namespace === namespace &&
    matchesSelector({ matchLabels }, fieldsAt(deployment, "spec.template.metadata.labels"));
  const deployment = matchLabels && reader.ofKind(DEPLOYMENT).find(isSelected);
  if (textAt(service, "spec.type") === "ExternalName" || reader.visibility(ENDPOINT_SLICE, namespace) !== "listed")
    return { state: "unknown", deployment };
  const slices = reader
    .ofKind(ENDPOINT_SLICE)
    .filter((slice) => slice.metadata.namespace === namespace && labelOf(slice, "kubernetes.io/service-name") === name);
  // A Service with a selector always has a slice, if only an empty one, so a dump has left this one out.
  if (slices.length === 0 && (numberAt(deployment, "status.availableReplicas") ?? 0) > 0)
    return { state: "unknown", deployment };
  const isServed = slices
    .flatMap((slice) => listAt(slice, "endpoints"))
    .some((endpoint) => flagAt(endpoint, "conditions.ready") !== false);
  return { state: isServed ? "ready" : "no-endpoints", deployment };
}

export const serviceKey = ({ service, definedIn }: Webhook): string => objectKey(service ?? definedIn);
