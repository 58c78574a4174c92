import { ANNOTATION } from "@/lib/capi/names";
import { drainBlocked } from "@/lib/rules/drain-blocked";
import { defineRemedy } from "./remedy";
import { skipStage } from "./skip-stage";

export const skipDrain = defineRemedy({
  id: "skip-drain",
  title: "Skip the drain",
  verb: "Skip drain",
  destructive: true,
  readsWorkload: true,
  ...skipStage({
    stage: "drain",
    rule: drainBlocked,
    doing: "draining its Node",
    key: ANNOTATION.skipDrain,
    cost: (name) =>
      `The pods left on ${name} die with its server, whatever their disruption budgets say. Their volumes will probably hold up the deletion next.`,
  }),
});
