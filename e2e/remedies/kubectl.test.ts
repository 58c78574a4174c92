import { execFile } from "node:child_process";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, inject, test } from "vitest";
import { set } from "@/lib/demo/draft";
import { holdAtCleanupHook } from "@/lib/demo/incidents/control-plane";
import { blockDrain, holdDeletion } from "@/lib/demo/incidents/deletion";
import { leaveStaleFailure, loseServer } from "@/lib/demo/incidents/failures";
import { pauseCluster } from "@/lib/demo/incidents/pause";
import { generationOf } from "@/lib/demo/kinds";
import { buildProvider } from "@/lib/demo/provider";
import { displayName, refTo } from "@/lib/kube/identity";
import { days, hours } from "@/lib/kube/time";
import { REMEDIES } from "@/lib/remedies";
import { startApiServer, writeKubeconfig } from "../harness/api-server";
import { runCli } from "../harness/cli";
import { startRefloat } from "../harness/refloat";
import { halfRemoveFirstMember, loadCluster, remediesAt, writeImpatientConfig } from "../harness/remedies";

/** It works in a shell only if it is quoted. */
const CONTEXT = `west's "$(echo own)" site`;

const cluster = (draft) => draft.cluster;
const worker = (draft) => draft.worker().machine;
const controlPlane = (draft) => draft.controlPlane;
const nearExpiry = (draft) =>
  draft.members.forEach(({ machine }) => set(machine, { "status.certificatesExpiryDate": draft.ago(-days(5)) }));

const credentials = (draft) => draft.find("Secret", `${draft.name}-cloud-config`);
const stoppedProvider = (draft) => draft.find("Deployment", "capa-controller-manager");

/** Each run needs one of its own, so it lives in the cluster's namespace. */
function stopProvider(draft) {
  const provider = buildProvider("infrastructure-aws", draft.placement);
  provider.scaleToZero(hours(1));
  draft.objects.push(...provider.objects);
}

/** By remedy: its target, the fault, and a field that it changes. */
const CASES = {
  "clear-failure": [cluster, leaveStaleFailure, /failureReason$/],
  pause: [cluster, () => {}, /spec.paused$/],
  resume: [cluster, (draft) => pauseCluster(draft, hours(1)), /spec.paused$/],
  "reconcile-now": [controlPlane, (draft) => holdAtCleanupHook(draft, hours(1)), /reconcile-requested-at$/],
  "skip-drain": [worker, (draft) => blockDrain(draft, draft.worker(), hours(1)), /exclude-node-draining$/],
  "skip-volume-wait": [worker, (draft) => holdDeletion(draft, draft.worker(), "volumes", hours(1)), /volume-detach$/],
  "replace-machine": [worker, (draft) => loseServer(draft, draft.worker(), hours(1)), /deletionTimestamp$/],
  "roll-out": [controlPlane, nearExpiry, /spec.rollout.?after$/i],
  "label-for-move": [credentials, (draft) => set(credentials(draft), { "metadata.labels": undefined }), /move$/],
  "restore-provider": [stoppedProvider, stopProvider, /spec.replicas$/],
  "retry-control-plane-removal": [
    (draft) => draft.member().machine,
    halfRemoveFirstMember,
    /deletionTimestamp$/,
    { controlPlane: "CK8s" },
  ],
};

const leavesOf = (value, path = "") =>
  typeof value === "object" && value !== null
    ? Object.entries(value).flatMap(([key, field]) => leavesOf(field, `${path}.${key}`))
    : [[path, value]];

/** The fields that differ, with their new values. Times and versions differ between any two runs. */
function changesBetween(before, after) {
  const [old, now] = [before, after].map((object) => new Map(leavesOf(object)));
  const paths = [...new Set([...old.keys(), ...now.keys()])].filter(
    (path) => !/resourceVersion|managedFields/.test(path),
  );
  const changed = paths.filter((path) => old.get(path) !== now.get(path));
  return Object.fromEntries(changed.map((path) => [path, String(now.get(path)).replace(/^\d{4}-.*Z$/, "a time")]));
}

test("every remedy has a case", () => expect(Object.keys(CASES).sort()).toEqual(REMEDIES.map(({ id }) => id).sort()));

const release = inject("release");

describe(`on ${release}`, () => {
  let server, refloat, flags, env;
  beforeAll(async () => {
    server = await startApiServer(CONTEXT);
    await server.installUpstreamCrds(generationOf(release));
    const kubeconfig = await writeKubeconfig(join(server.folder, "for-refloat"), [server.context()]);
    const managementClusters = [{ context: CONTEXT, name: "west", kubeconfig, allowWrites: true }];
    // Refloat may see the provider while it is being loaded, and then dates its fault to the present.
    const atOnce = ["move-leaves-behind", "provider-down", "webhook-down"];
    flags = ["--config", await writeImpatientConfig(server.folder, { managementClusters }, atOnce)];
    refloat = await startRefloat(flags);
    env = { HOME: server.folder, KUBECONFIG: "", PATH: dirname(server.kubectl) + delimiter + process.env.PATH };
  });
  afterAll(() => Promise.all([refloat?.stop(), server.stop()]));

  test.each(Object.keys(CASES))("the kubectl commands of %s do what its button does", async (remedy) => {
    const [targetOf, breakIt, field, options] = CASES[remedy];
    async function effectOf(apply) {
      const target = targetOf(await loadCluster(server, { release, ...options }, breakIt));
      // Loading is a write, which would date a scale-down to the present.
      if (target.kind === "Deployment") await server.patch(target, { metadata: { managedFields: [{}] } });
      const before = await server.get(target);
      await apply(target);
      return changesBetween(before, await server.get(target));
    }

    const { plan, run } = remediesAt(refloat.url, "west");
    const byButton = await effectOf(async (target) => {
      const { body } = await run(await plan(remedy, target));
      expect(body.detail).toBe("Written to west.");
    });
    const byHand = await effectOf(async (target) => {
      const { status, stdout } = await runCli(["plan", remedy, displayName(refTo(target)), "--output=json", ...flags]);
      expect(status).toBe(0);
      for (const { kubectl } of JSON.parse(stdout).steps) await promisify(execFile)("sh", ["-c", kubectl], { env });
    });
    expect(Object.keys(byButton)).toContainEqual(expect.stringMatching(field));
    expect(byHand).toEqual(byButton);
  });
});
