import type { Step } from "@/lib/api/plans";
import { isFields } from "@/lib/kube/fields";
import { displayName, refTo } from "@/lib/kube/identity";
import { kubectl, type KubectlTarget } from "@/lib/kube/kubectl";
import { patchedFields, requestFor, type Write } from "@/lib/kube/writes";

/** Flux drops fields that were written under kubectl's own manager names. */
export const FIELD_MANAGER = "refloat";

function kubectlFor({ object, kind, patch, subresource }: Write, target: KubectlTarget): string {
  const { name, namespace, uid } = object.metadata;
  const where = namespace ? [`--namespace=${namespace}`] : [];
  const resource = `${kind.group ? `${kind.plural}.${kind.version}.${kind.group}` : kind.plural}/${name}`;
  if (!patch) return kubectl(["delete", resource, ...where, "--wait=false"], target);
  // The UID makes it fail on a re-created object. A resourceVersion would be out of date before it was pasted.
  const body = uid ? { ...patch, metadata: { ...(isFields(patch.metadata) && patch.metadata), uid } } : patch;
  const flags = [
    ...(subresource ? [`--subresource=${subresource}`] : []),
    `--field-manager=${FIELD_MANAGER}`,
    "--type=merge",
  ];
  return kubectl(["patch", resource, ...where, ...flags, "-p", JSON.stringify(body)], target);
}

export function toStep(description: string, write: Write, target: KubectlTarget): Step {
  const { object, patch } = write;
  return {
    description,
    kubectl: kubectlFor(write, target),
    object: displayName(refTo(object)),
    uid: object.metadata.uid,
    request: requestFor(write),
    before: patch ? patchedFields(patch, object) : {},
    after: patch ? patchedFields(patch, patch) : null,
  };
}
