// How far an action has come, by its remedy's own test of success.
import type { Action, Milestone } from "@/lib/api/actions";
import { clusterIdOf } from "@/lib/api/cluster-id";
import { readCluster } from "@/lib/capi/model/read-cluster";
import { Resource } from "@/lib/capi/model/resource";
import { isReadable } from "@/lib/diagnosis/absence";
import type { Diagnosis } from "@/lib/diagnosis/diagnosis";
import { isCleared } from "@/lib/diagnosis/fault-state";
import { keyOf } from "@/lib/kube/identity";
import { remedyById } from ".";
import type { Baseline } from "./remedy";

export interface Observed {
  progress: Milestone[];
  /** Whether the finding that the action was for, or another on its object, is open. */
  hasFinding: boolean;
}

/** How far an action has come. Undefined while the objects cannot be read, since an unreadable Machine looks like a deleted one. */
export function observe(
  diagnosis: Diagnosis,
  action: Pick<Action, "managementCluster" | "cluster" | "remedy" | "object">,
  baseline: Baseline,
  findingIds: readonly string[],
): Observed | undefined {
  const { managementCluster } = action;
  const id = clusterIdOf(managementCluster, action.cluster);
  const reader = diagnosis.reader(managementCluster);
  if (!reader || !diagnosis.hasDiagnosed(managementCluster)) return undefined;
  if (reader.visibility(baseline.target, baseline.target.namespace) === "unreadable") return undefined;
  if (action.cluster && !isReadable(diagnosis, id)) return undefined;

  const cluster = action.cluster ? readCluster(reader, id.namespace, id.name) : undefined;
  const found = reader.get(baseline.target);
  const object = found?.metadata.uid === baseline.target.uid ? found : undefined;
  const target = object && (cluster?.resources.find(({ key }) => key === keyOf(object)) ?? new Resource(object));

  const isOurs = (id: string | undefined) => findingIds.includes(id ?? "");
  // A fault that has folded under another finding is listed nowhere, so the cluster's own faults count too.
  const states = diagnosis.cluster(id)?.evaluation?.states ?? [];
  const isFaultPresent =
    states.some((it) => isOurs(it.fault.id) && !isCleared(it)) ||
    (!cluster &&
      [...diagnosis.findings(), ...diagnosis.pending()].some(({ id, clearedAt }) => isOurs(id) && !clearedAt));
  const aftermath = { target, cluster, reader, baseline, diagnosis };
  const remedy = remedyById(action.remedy);
  return {
    progress: remedy.progress({ ...aftermath, ...(findingIds.length > 0 && { isFaultPresent }) }),
    hasFinding:
      findingIds.length > 0 &&
      !remedy.isUndoneOnPurpose?.(aftermath) &&
      diagnosis
        .findings()
        .filter(({ clearedAt }) => !clearedAt)
        .some((it) => isOurs(it.id) || (it.object === action.object && it.managementCluster === managementCluster)),
  };
}
