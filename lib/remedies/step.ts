import { join } from "shlex";
import type { Step } from "@/lib/api/plans";
import { isFields } from "@/lib/kube/fields";
import { displayName, refTo } from "@/lib/kube/identity";
import { patchedFields, requestFor, type Write } from "@/lib/kube/writes";

/** Flux drops fields that were written under kubectl's own manager names. */
export const FIELD_MANAGER = "refloat";

function kubectlFor({ object, kind, patch, subresource }: Write, context: string | undefined): string {
  const { name, namespace, uid } = object.metadata;
  const where = [...(context ? [`--context=${context}`] : []), ...(namespace ? [`--namespace=${namespace}`] : [])];
  const resource = `${kind.group ? `${kind.plural}.${kind.version}.${kind.group}` : kind.plural}/${name}`;
  if (!patch) return join(["kubectl", "delete", resource, ...where, "--wait=false"]);
  // The UID makes it fail on a re-created object. A resourceVersion would be out of date before it was pasted.
  const body = uid ? { ...patch, metadata: { ...(isFields(patch.metadata) && patch.metadata), uid } } : patch;
  const flags = [
    ...(subresource ? [`--subresource=${subresource}`] : []),
    `--field-manager=${FIELD_MANAGER}`,
    "--type=merge",
  ];
  return join(["kubectl", "patch", resource, ...where, ...flags, "-p", JSON.stringify(body)]);
}

export function toStep(description: string, write: Write, context: string | undefined): Step {
  const { object, patch } = write;
  return {
    description,
    kubectl: kubectlFor(write, context),
    object: displayName(refTo(object)),
    uid: object.metadata.uid,
    request: requestFor(write),
    before: patch ? patchedFields(patch, object) : {},
    after: patch ? patchedFields(patch, patch) : null,
  };
}
