import { describe, expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { loseConnection } from "@/lib/demo/incidents/connection";
import { copyFailure, fail, failInfrastructure, leaveStaleFailure, loseServer } from "@/lib/demo/incidents/failures";
import { RELEASES } from "@/lib/demo/kinds";
import { hours } from "@/lib/kube/time";
import { objections, planFor } from "@/lib/testing/plan";

const CLEARED = { failureReason: null, failureMessage: null };

describe.each(RELEASES)("on %s", (release) => {
  test("patches /status at the path of the object's API version", () => {
    const draft = buildCluster({ release });
    leaveStaleFailure(draft);
    const plan = planFor(draft, "clear-failure", draft.cluster);
    expect(plan.allowed).toBe(true);
    expect(plan.steps.map(({ request }) => request)).toEqual([
      {
        method: "PATCH",
        path: `/apis/cluster.x-k8s.io/${draft.generation}/namespaces/retail/clusters/edge-1/status`,
        contentType: "application/merge-patch+json",
        body: {
          metadata: { uid: draft.cluster.metadata.uid },
          status: draft.either(CLEARED, { deprecated: { v1beta1: CLEARED } }),
        },
      },
    ]);
    expect(plan.steps[0].before[`${draft.oldStatus(draft.cluster)}.failureReason`]).toBe("UpdateError");
  });

  test("clears a source that its provider never clears first, at that provider's own path", () => {
    const draft = buildCluster({ release });
    const { machine, infrastructure } = draft.worker();
    fail(draft, infrastructure, "state is ERROR");
    copyFailure(draft, machine, infrastructure, "state is ERROR");
    const { allowed, steps } = planFor(draft, "clear-failure", machine);
    expect([allowed, steps.map(({ object }) => object.split("/")[0])]).toEqual([true, ["OpenStackMachine", "Machine"]]);
    expect(steps[0].request.body.status).toEqual(CLEARED);

    draft.oldConditions(machine, ["OwnerRemediated=False/WaitingForRemediation"], { ago: 0 });
    expect(objections(planFor(draft, "clear-failure", machine))).toEqual(["not-remediating"]);
  });

  test("is refused on the copy and on the source while the failure is true", () => {
    const draft = buildCluster({ release });
    failInfrastructure(draft);
    loseServer(draft, draft.worker(), hours(1));
    for (const object of [draft.cluster, draft.infrastructure, draft.worker().machine, draft.worker().infrastructure]) {
      expect(objections(planFor(draft, "clear-failure", object))).toEqual(["recovered"]);
    }
  });
});

test("a Node's last known health proves no recovery while the connection is down", () => {
  const draft = buildCluster({ release: "v1.6" });
  const { machine, infrastructure } = draft.worker();
  fail(draft, infrastructure, "virtual machine no longer exists");
  copyFailure(draft, machine, infrastructure, "virtual machine no longer exists");
  loseConnection(draft, hours(1));
  for (const object of [machine, infrastructure])
    expect(objections(planFor(draft, "clear-failure", object))).toContain("connected");
});
