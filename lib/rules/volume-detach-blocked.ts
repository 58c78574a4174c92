import { minutes } from "@/lib/kube/time";
import { citeConditions, defineRule, offer } from "./rule";
import { afterTimeout, machinesAt } from "./stages";

export const volumeDetachBlocked = defineRule({
  id: "volume-detach-blocked",
  scope: "cluster",
  category: "workload",
  explains: ["generic"],
  patience: minutes(15),
  detect: (cluster) =>
    machinesAt(cluster, "volumes").map(({ machine, deletion }) => ({
      object: machine,
      groupKey: machine.isControlPlane ? "control plane" : "workers",
      since: deletion.since,
      waiting: "Waiting for volumes to detach",
      notBefore: afterTimeout(deletion),
      summary: {
        one: "A volume that will not detach holds up a Machine's deletion",
        many: "Volumes that will not detach hold up the deletion of {n} Machines",
      },
      evidence: citeConditions(machine, deletion.conditions),
      advice:
        "Check the CSI driver and the Node's VolumeAttachments. Skipping the wait destroys the server with its volumes attached.",
      remedies: [offer("skip-volume-wait", machine)],
    })),
});
