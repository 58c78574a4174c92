// Reads from an untrimmed object's managedFields who wrote a field.
import { fieldsAt, isFields, listAt, textAt, timeAt } from "@/lib/kube/fields";
import { latest } from "@/lib/kube/time";

/** Those of the status subresource cannot have written a spec. Those of `scale` can. */
const entriesOf = (untrimmed: unknown) =>
  listAt(untrimmed, "metadata.managedFields").filter((entry) => textAt(entry, "subresource") !== "status");

export const lastWriteOf = (untrimmed: unknown): number | undefined =>
  latest(entriesOf(untrimmed).map((entry) => timeAt(entry, "time")));

/** The step of a path that a key of fieldsV1 stands for: `f:replicas`, or `k:{"name":"md-0"}` for a list's item. */
const stepOf = (key: string): string =>
  key.startsWith("f:") ? `.${key.slice(2)}` : `[${/^k:\{"(?:name|class)":"([^"]*)"\}$/.exec(key)?.[1]}]`;

/** `rest` is what remains of the path. A claim without children is on a whole value, such as an atomic list. */
function claims(owned: unknown, rest: string): boolean {
  if (!isFields(owned)) return false;
  if (rest === "" || Object.keys(owned).length === 0) return true;
  return Object.entries(owned).some(([key, below]) => {
    const step = stepOf(key);
    return (
      rest.startsWith(step) && /^(?:$|[.[])/.test(rest.slice(step.length)) && claims(below, rest.slice(step.length))
    );
  });
}

/**
 * The manager that owns a field and wrote last. If none has written since `notBefore`, the change only removed
 * something, and Kubernetes does not record who did that.
 */
export function managerOf(
  untrimmed: unknown,
  field: string,
  notBefore: number,
): { name: string; at?: number } | undefined {
  const owners = entriesOf(untrimmed).flatMap((entry) => {
    const [name, at, owned] = [textAt(entry, "manager"), timeAt(entry, "time"), fieldsAt(entry, "fieldsV1")];
    const isOwner = owned && Object.keys(owned).length > 0 && claims(owned, `.${field}`);
    // A write through the scale subresource, as by an autoscaler, is recorded without a time.
    return name && isOwner && (at ?? notBefore) >= notBefore ? [{ name, at }] : [];
  });
  return owners.sort((a, b) => (b.at ?? 0) - (a.at ?? 0))[0];
}
