import type { MoveCheck } from "@/lib/api/moves";
import { listNames } from "@/lib/api/words";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { imageTag, whyProvidersUnseen } from "@/lib/capi/management/controllers";
import { tagsOffInventory, type Installation } from "@/lib/capi/management/installations";
import type { Outage } from "@/lib/capi/management/outages";
import { CLUSTER } from "@/lib/capi/names";
import type { DiagnosisResults } from "@/lib/diagnosis/results";
import { CRD } from "@/lib/kube/kinds";
import { unreadableKindsOf } from "@/lib/kube/sync-status";
import { check, notChecked, unless } from "@/lib/moves/check";
import { storedVersionStale } from "@/lib/rules/stored-version-stale";
import { movesIn } from "@/server/features/moves/moves";

function versionCheck(installations: Installation[], unseen: string | undefined): MoveCheck {
  const differing = installations.flatMap((installation) => {
    const tags = tagsOffInventory(installation).filter((tag) => tag !== "untagged");
    const { name, inventory } = installation;
    return tags.length > 0 ? `${name} runs ${listNames(tags)} and is listed as ${inventory?.version}` : [];
  });
  const incomparable = installations.find(
    ({ inventory, controllers }) =>
      !controllers.some(({ ref, image }) => ref.namespace === inventory?.ref.namespace && imageTag(image)),
  );
  return unless(
    (unseen ?? incomparable) && `${incomparable?.name ?? "A provider"} has no inventory entry and image tag to compare`,
    check("versions", "Every provider runs the version in clusterctl's inventory", differing, "Versions differ"),
  );
}

interface Installed {
  installations: Installation[];
  outages: Outage[];
}

function checksOf(
  diagnosis: DiagnosisResults,
  reader: CacheReader,
  { installations, outages }: Installed,
): MoveCheck[] {
  const { managementCluster, syncStatus } = reader;
  if (syncStatus.state !== "connected" || !diagnosis.hasDiagnosed(managementCluster)) {
    const why = syncStatus.problem?.message ?? "it is still loading";
    return [notChecked("readable", `${managementCluster} cannot be read: ${why}`)];
  }
  const unseen = whyProvidersUnseen(reader);
  const down = outages.map(({ installation, object }) => installation?.name ?? object.name);
  const stale = storedVersionStale.detect(reader).map(({ object }) => object.name);
  const needed = syncStatus.kinds.filter(({ optional }) => !optional);
  const failing = new Set(unreadableKindsOf(syncStatus).map(({ kind }) => kind));
  const moving = movesIn(diagnosis)
    .filter(({ managementClusters }) => managementClusters.includes(managementCluster))
    .map(({ namespace, name }) => `${namespace}/${name}`);
  const partial =
    (syncStatus.namespaces && "only some namespaces are read") ??
    (needed.some(({ state }) => state === "loading") && "some kinds are still loading");
  const clusters = reader.syncStatusOf(CLUSTER)?.state === "listed" ? partial : "Clusters are not visible";
  return [
    unless(unseen, check("providers-running", "Every provider is running", down, "Down")),
    versionCheck(installations, unseen),
    unless(
      reader.visibility(CRD, "") !== "listed" && "Stored versions are not checked: CRDs are not visible",
      check("stored-versions", "No kind has a stale stored version", stale, "Stale stored versions"),
    ),
    unless(
      partial && `Not every kind is checked: ${partial}`,
      check("readable", "Every kind can be read", [...failing], "Cannot be read"),
    ),
    unless(
      clusters && `Moves are not checked: ${clusters}`,
      check("no-move", "Nothing is paused in a move", moving, "Paused in a move"),
    ),
  ];
}

export function upgradeReadiness(diagnosis: DiagnosisResults, reader: CacheReader, installed: Installed) {
  const checks = checksOf(diagnosis, reader, installed);
  if (checks.some(({ result }) => result === "failed")) return { state: "blocked", checks } as const;
  return { state: checks.every(({ result }) => result === "passed") ? "ready" : "unknown", checks } as const;
}
