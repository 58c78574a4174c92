import { isUntouched } from "@/lib/capi/analysis/provider-errors";
import { errorsOn } from "@/lib/capi/analysis/status-errors";
import type { Cluster } from "@/lib/capi/model/cluster";
import { Machine } from "@/lib/capi/model/machine";
import type { MachinePool } from "@/lib/capi/model/machine-group";
import { isNotTrue } from "@/lib/kube/conditions";
import { latest, minutes } from "@/lib/kube/time";
import { cite, citeConditions, defineRule, offer, type Detection } from "./rule";
import { byGroup, citeWarnings, signatureOf } from "./wording";

/** The v1beta2 family has one reason for waits and failures alike, so the cluster's state must say whose turn it is. */
function hasItsTurn(cluster: Cluster, host: Machine | MachinePool): boolean {
  if (cluster.isInitialized) return true;
  const members = cluster.machines.filter(({ isControlPlane }) => isControlPlane);
  return (
    cluster.hasInfrastructure &&
    host instanceof Machine &&
    host.isControlPlane &&
    !members.some(({ hasBootstrapData }) => hasBootstrapData)
  );
}

function detectOnHost(cluster: Cluster, host: Machine | MachinePool): Detection[] {
  const config = host.bootstrap?.target;
  if (!config || host.isDeleting || host.hasBootstrapData || isUntouched(config) || !hasItsTurn(cluster, host))
    return [];
  const errors = errorsOn(config);
  const conditions = [...errors, ...config.conditionsOf("DataSecretAvailable").filter(isNotTrue)];
  return [
    {
      object: config,
      // The reason is left out: each new config first waits, and only then reports its error.
      ...byGroup(config, config.kind, `${config.kind} ${signatureOf(config, errors[0])}`),
      since: latest([host.createdAt, cluster.initializedAt, cluster.infrastructureReadyAt]),
      waiting: errors.length > 0 ? undefined : "Waiting for bootstrap data",
      summary: { one: `A ${host.kind} gets no bootstrap data`, many: "{n} Machines get no bootstrap data" },
      evidence: [
        ...(conditions.length > 0
          ? citeConditions(config, conditions)
          : [cite(config, "Has written no bootstrap data")]),
        ...citeWarnings(cluster, [config]),
      ],
      advice:
        errors.length > 0
          ? "Repair what the message names. A new Machine would stall in the same way."
          : "Its status names no error, so read the bootstrap provider's log. Check the Secrets that its files and users are read from.",
      remedies: [offer("reconcile-now", config)],
    },
  ];
}

export const bootstrapStalled = defineRule({
  id: "bootstrap-stalled",
  scope: "cluster",
  category: "provisioning",
  explains: ["loop", "generic"],
  patience: minutes(10),
  hasRecovered: ({ hasBootstrapData }) => hasBootstrapData,
  detect: (cluster) =>
    cluster.isDeleting ? [] : [...cluster.machines, ...cluster.pools].flatMap((host) => detectOnHost(cluster, host)),
});
