import { describe, expect, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { annotate, label, set } from "@/lib/demo/draft";
import { interruptMove } from "@/lib/demo/incidents/moves";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { RELEASES } from "@/lib/demo/kinds";
import { days, hours, minutes } from "@/lib/kube/time";
import { cacheOf, diagnose, diagnoseSides, diagnosisOf, objectsOf } from "@/lib/testing/diagnose";
import { recoverMove } from "@/lib/testing/moves";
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

  test.each(["creating", "deleting"])(
    "after recovery from %s, the live side can be paused and resumed at once",
    (step) => {
      const { live, leftover } = recoverMove(release, step);
      annotate(live.deployment, "cluster.x-k8s.io/paused");
      expect(objections(planOn(diagnoseSides(live, leftover), "source", "resume", live.deployment))).toEqual([]);
      pauseCluster(live, 0, "refloat");
      expect(resumable(live, leftover)).toEqual(["source"]);
    },
  );

  test("of two equal copies that both ran, the one that was paused first comes with a warning", () => {
    const [first, last] = [buildCluster({ release }), buildCluster({ release, age: days(1) })];
    pauseCluster(first, hours(2));
    pauseCluster(last, hours(1));
    expect(planOn(diagnoseSides(first, last), "source", "resume", first.cluster)).toMatchObject({
      allowed: true,
      warnings: ["The copy in target ran after this one was paused. Changes made there are not here."],
    });
  });

  test("a move that may be running says when it will count as stopped, whichever cluster took its last step", () => {
    const [draft, beside] = [buildCluster({ release }), buildCluster({ release, name: "edge-2" })];
    interruptMove(draft, "creating", hours(1));
    interruptMove(beside, "deleting", hours(1));
    set(beside.member().machine, { "metadata.deletionTimestamp": beside.ago(minutes(2)) });
    const { guards } = planOn(diagnose(draft, beside), "mgmt", "resume", draft.cluster);
    expect(guards.filter(({ passed }) => !passed).map(({ detail }) => detail)).toEqual([
      "A move took a step 2 min ago, and may still be running. Check again in 13 min",
    ]);
  });

  test("a pause that could not be undone is warned of, and its finding offers no resume", () => {
    const draft = buildCluster({ release });
    const { infrastructure } = draft.worker();
    draft.remove(infrastructure);
    const missing = `OpenStackMachine ${infrastructure.metadata.name} is missing`;
    expect(planFor(draft, "pause", draft.cluster).warnings).toContain(
      `Refloat will not resume it while the cluster is not whole: ${missing}.`,
    );
    pauseCluster(draft, days(1));
    const finding = diagnose(draft)
      .findings()
      .find(({ rule }) => rule === "paused");
    expect(finding).toMatchObject({ advice: expect.stringContaining("Do not resume it yet"), remedies: [] });
    expect(finding.evidence[0].detail).toBe(missing);
  });

  test("every resume that a finding offers is allowed, however the sides of a stopped move are seen", () => {
    const offers = ["creating", "copied", "deleting"].flatMap((step) => {
      const source = buildCluster({ release });
      const target = interruptMove(source, step, hours(1));
      const running = buildCluster({ release, age: hours(1) });
      return [[source], [target], [source, target], [source, running], [source, target, running]].flatMap((drafts) => {
        const diagnosis = diagnosisOf(drafts.map((draft, index) => cacheOf(`site-${index}`, objectsOf(draft))));
        return diagnosis
          .findings()
          .flatMap(({ remedies }) => remedies)
          .map(({ managementCluster }) => objections(planOn(diagnosis, managementCluster, "resume", source.cluster)));
      });
    });
    // Alone: two whole sources and two whole targets. Together: one side at each step.
    expect(offers).toEqual(Array(7).fill([]));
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

    const stepsOf = ({ steps }) => steps.map(({ description }) => description);

    test("is resumed, first, with a cluster that a move paused", () => {
      const [draft, beside] = [buildCluster({ release }), buildCluster({ release, name: "edge-2" })];
      for (const each of [draft, beside]) pauseCluster(each, hours(1), "clusterctl");
      addPausedClass(draft);
      const plan = planOn(diagnose(draft, beside), "mgmt", "resume", draft.cluster);
      expect(stepsOf(plan)).toEqual(["Resume ClusterClass standard", "Resume Cluster edge-1"]);
      expect(plan).toMatchObject({
        allowed: true,
        warnings: ["The move also paused Cluster edge-2, which this plan does not resume."],
      });
    });

    test("stays paused if it was paused long before the move", () => {
      const draft = buildCluster({ release });
      pauseCluster(draft, hours(1), "clusterctl");
      const conditions = [{ type: "Paused", status: "True", lastTransitionTime: draft.ago(days(30)) }];
      addPausedClass(draft, days(40), { status: { observedGeneration: 1, conditions } });
      expect(stepsOf(planFor(draft, "resume", draft.cluster))).toEqual(["Resume Cluster edge-1"]);
    });

    test("stays paused if a person paused the cluster, or a move was deleting the class", () => {
      const draft = paused();
      const clusterClass = addPausedClass(draft);
      expect(stepsOf(planFor(draft, "resume", draft.cluster))).toEqual(["Resume Cluster edge-1"]);
      pauseCluster(draft, hours(1), "clusterctl");
      annotate(clusterClass, "clusterctl.cluster.x-k8s.io/delete-for-move");
      expect(stepsOf(planFor(draft, "resume", draft.cluster))).toEqual(["Resume Cluster edge-1"]);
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
