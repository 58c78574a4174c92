import { ANNOTATION } from "@/lib/capi/names";
import { drainBlocked } from "@/lib/rules/drain-blocked";
import { defineRemedy, nameOf } from "./remedy";
import { skipStage } from "./skip-stage";

export const skipDrain = defineRemedy({
  id: "skip-drain",
  title: "Skip the drain",
  verb: "Skip drain",
  destructive: true,
  propose: (situation) =>
    skipStage(situation, {
      stage: "drain",
      rule: drainBlocked,
      doing: "draining its Node",
      key: ANNOTATION.skipDrain,
      cost: `The pods left on ${nameOf(situation.target)} die with its server, whatever their disruption budgets say. Their volumes will probably hold up the deletion next.`,
    }),
});
