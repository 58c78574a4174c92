import { describe, expect, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { annotate, label, set } from "@/lib/demo/draft";
import { interruptMove } from "@/lib/demo/incidents/moves";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { RELEASES } from "@/lib/demo/kinds";
import { days, hours, minutes } from "@/lib/kube/time";
import { diagnosisOf, cacheOf, objectsOf } from "@/lib/testing/diagnose";
import { objections, planFor, planOn } from "@/lib/testing/plan";

const sidesOf = (source, target) => [cacheOf("source", objectsOf(source)), cacheOf("target", objectsOf(target))];
const resumable = (source, target) =>
  ["source", "target"].filter(
    (side) => planOn(diagnosisOf(sidesOf(source, target)), side, "resume", source.cluster).allowed,
  );

describe.each(RELEASES)("on %s", (release) => {
  function paused() {
    const draft = buildCluster({ release });
    pauseCluster(draft, days(1));
    return draft;
  }

  test("clears the field and the annotation, and asks about copies", () => {
    const draft = paused();
    annotate(draft.cluster, "cluster.x-k8s.io/paused", "false");
    expect(planFor(draft, "resume", draft.cluster)).toMatchObject({
      allowed: true,
      acknowledgements: [{ id: "no-copy-elsewhere" }],
      steps: [{ after: { "spec.paused": false, "metadata.annotations.cluster.x-k8s.io/paused": null } }],
    });
  });

  test("without a view of Secrets, their presence becomes an acknowledgement", () => {
    const draft = paused();
    draft.remove(...draft.objects.filter(({ kind }) => kind === "Secret"));
    expect(planFor(draft, "resume", draft.cluster)).toMatchObject({
      allowed: true,
      acknowledgements: [{}, { id: "secrets-present" }],
    });
  });

  test.each([
    ["complete", (draft) => draft.remove(draft.worker().infrastructure)],
    ["complete", (draft) => draft.remove(draft.worker().server)],
    ["complete", (draft) => draft.remove(...draft.objects.filter(({ kind }) => kind === "OpenStackServer"))],
    ["complete", (draft) => draft.remove(draft.member().machine)],
    ["complete", (draft) => draft.remove(draft.find("Secret", "edge-1-ca"))],
    ["not-moved-away", (draft) => annotate(draft.worker().server, "clusterctl.cluster.x-k8s.io/delete-for-move")],
    ["no-move-running", (draft) => pauseCluster(draft, minutes(2), "clusterctl")],
  ])("with one side visible, %s refuses (%#)", (id, change) => {
    const draft = paused();
    change(draft);
    expect(objections(planFor(draft, "resume", draft.cluster))).toEqual([id]);
  });

  test.each([
    ["creating", hours(1), ["source"]],
    ["copied", hours(1), ["source", "target"]],
    ["deleting", hours(1), ["target"]],
    ["creating", minutes(1), []],
    ["copied", minutes(1), []],
  ])("a move that stopped at %s, %i ms ago, may be resumed on %j", (step, ago, sides) => {
    const source = buildCluster({ release });
    expect(resumable(source, interruptMove(source, step, ago))).toEqual(sides);
  });

  test.each(["creating", "copied"])("once the source runs again after %s, the target may not", (step) => {
    const source = buildCluster({ release });
    const target = interruptMove(source, step, hours(1));
    set(source.cluster, { "spec.paused": false });
    expect(objections(planOn(diagnosisOf(sidesOf(source, target)), "target", "resume", target.cluster))).toContain(
      "no-active-twin",
    );
  });

  test("a namesake on other servers is no twin, but an unreadable management cluster might hold one", () => {
    const draft = paused();
    const sides = sidesOf(draft, buildCluster({ release, site: "elsewhere" }));
    expect(objections(planOn(diagnosisOf(sides), "source", "resume", draft.cluster))).toEqual([]);
    sides[1].setSyncStatus({
      ...sides[1].syncStatus,
      state: "lost",
      problem: { cause: "unreachable", message: "", since: NOW },
    });
    expect(objections(planOn(diagnosisOf(sides), "source", "resume", draft.cluster))).toEqual(["twins-readable"]);
  });

  test("no OpenStackServer is missed where the provider has no such kind, or has not made the server yet", () => {
    const draft = paused();
    const isOfServers = ({ kind, spec }) => [kind, spec?.names?.kind].includes("OpenStackServer");
    const older = cacheOf(
      "mgmt",
      objectsOf(draft).filter((object) => !isOfServers(object)),
    );
    older.setSyncStatus({ ...older.syncStatus, seesAllCrds: true });
    expect(objections(planOn(diagnosisOf([older]), "mgmt", "resume", draft.cluster))).toEqual([]);

    draft.remove(draft.worker().server);
    set(draft.worker().infrastructure, { "spec.providerID": undefined });
    expect(objections(planFor(draft, "resume", draft.cluster))).toEqual([]);
  });

  test("a lone target waits while objects still arrive, however long ago the move began", () => {
    const target = interruptMove(buildCluster({ release }), "copied", hours(1));
    expect(objections(planFor(target, "resume", target.cluster))).toEqual([]);
    set(target.worker().server, { "metadata.creationTimestamp": target.ago(minutes(1)) });
    expect(objections(planFor(target, "resume", target.cluster))).toEqual(["no-move-running"]);
  });

  describe("a ClusterClass", () => {
    function addPausedClass(draft, age = days(40), fields = { "status.observedGeneration": 1 }) {
      const clusterClass = draft.add("ClusterClass", "standard", { age }, fields);
      annotate(clusterClass, "cluster.x-k8s.io/paused");
      return clusterClass;
    }

    test.each([
      [minutes(2), ["no-move-running"]],
      [hours(1), []],
    ])("whose namespace began to move %i ms ago is refused by %j", (ago, refusals) => {
      const draft = buildCluster({ release });
      pauseCluster(draft, ago, "clusterctl");
      expect(objections(planFor(draft, "resume", addPausedClass(draft)))).toEqual(refusals);
    });

    test("that has just been copied waits for its clusters", () => {
      const draft = buildCluster({ release });
      draft.remove(...draft.objects);
      expect(objections(planFor(draft, "resume", addPausedClass(draft, minutes(1), {})))).toEqual(["no-move-running"]);
    });

    test("is refused if a move was deleting it, or if clusters cannot be read", () => {
      const draft = buildCluster({ release });
      const clusterClass = addPausedClass(draft);
      const unreadable = cacheOf("mgmt", objectsOf(draft));
      const kinds = unreadable.syncStatus.kinds.map((it) => (it.kind === "Cluster" ? { ...it, state: "failed" } : it));
      unreadable.setSyncStatus({ ...unreadable.syncStatus, kinds });
      expect(objections(planOn(diagnosisOf([unreadable]), "mgmt", "resume", clusterClass))).toEqual(["in-view"]);

      annotate(clusterClass, "clusterctl.cluster.x-k8s.io/delete-for-move");
      expect(objections(planFor(draft, "resume", clusterClass))).toEqual(["not-moved-away"]);
    });
  });

  test("warns that a GitOps tool may pause it again", () => {
    const draft = paused();
    label(draft.cluster, "kustomize.toolkit.fluxcd.io/name", "fleet");
    expect(planFor(draft, "resume", draft.cluster).warnings).toEqual([
      "Flux manages Cluster edge-1, and will undo this if the repository says otherwise.",
    ]);
  });
});
