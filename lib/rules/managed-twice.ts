import { count } from "@/lib/api/words";
import type { Cluster } from "@/lib/capi/model/cluster";
import { byAge } from "@/lib/moves/move";
import { relationOf, pairsOf, sharedServers } from "@/lib/moves/twins";
import { cite, citeIn, defineRule, offer, type Detection } from "./rule";

/** A managed cluster has no Machines to compare, but its cloud gives it an address that no other has. */
const shareManagedEndpoint = (a: Cluster, b: Cluster): boolean =>
  a.endpoint !== undefined &&
  a.endpoint === b.endpoint &&
  /[a-z]/i.test(a.endpoint) &&
  [a, b].every(({ controlPlane }) => controlPlane?.target?.isManaged);

function toDetection(older: Cluster, newer: Cluster): Detection {
  const servers = sharedServers(older, newer);
  const shared =
    servers.length > 0 ? `${count(servers.length, "server")}, such as ${servers[0]}` : `endpoint, ${older.endpoint}`;
  return {
    object: older,
    managementCluster: older.managementCluster,
    clusters: [older, newer],
    since: newer.createdAt,
    summary: `Two management clusters both reconcile ${older.name}`,
    evidence: [
      citeIn(newer, `The copy in ${newer.managementCluster} is not paused, and has the same ${shared}`),
      cite(older, "This copy is the older, and is not paused either"),
    ],
    advice:
      "Each will take the other's changes for faults and undo them. Pause one now. Do not delete it the ordinary way, which would destroy the servers that both share.",
    remedies: [offer("pause", older)],
  };
}

export const managedTwice = defineRule({
  id: "managed-twice",
  scope: "fleet",
  severity: "critical",
  explains: ["cloud-conflict"],
  tenantSummary: "Another management cluster also reconciles this cluster",
  mayTellOfTwin: true,
  patience: 0,
  detect: (namesakes) =>
    pairsOf(namesakes.filter(({ isPausedWhole }) => !isPausedWhole).sort(byAge))
      .filter(([a, b]) => relationOf(a, b) === "twin" || shareManagedEndpoint(a, b))
      .map(([older, newer]) => toDetection(older, newer)),
});
