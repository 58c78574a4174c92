import { ANNOTATION } from "@/lib/capi/names";
import { volumeDetachBlocked } from "@/lib/rules/volume-detach-blocked";
import { defineRemedy } from "./remedy";
import { skipStage } from "./skip-stage";

export const skipVolumeWait = defineRemedy({
  id: "skip-volume-wait",
  title: "Skip the wait for volumes",
  verb: "Skip volume wait",
  destructive: true,
  ...skipStage({
    stage: "volumes",
    rule: volumeDetachBlocked,
    doing: "waiting for volumes to detach",
    key: ANNOTATION.skipVolumeWait,
    cost: (name) =>
      `The server of ${name} is destroyed with its volumes attached. Recent writes may be lost, and the volumes may be slow to attach elsewhere.`,
  }),
});
