import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { annotate, set } from "@/lib/demo/draft";
import { leaveStaleFailure } from "@/lib/demo/incidents/failures";
import { keyOf } from "@/lib/kube/identity";
import { createLiveSource } from "@/server/sources/live/live-source";
import { loadConnections } from "@/server/sources/live/load-connections";
import { mayRead, startApiServer, writeKubeconfig } from "../harness/api-server";
import { loadCluster } from "../harness/remedies";
import { startSso } from "../harness/sso";
import { Visitor } from "../harness/visitor";

const OPERATORS = {
  role: "operator",
  groups: ["platform-team", "system:masters"],
  managementClusters: ["*"],
  namespaces: ["*"],
};
const MAY_PATCH = [{ apiGroups: ["*"], resources: ["*"], verbs: ["patch"] }];

let server, sso, draft, secret;

function plantMarkers(planted) {
  leaveStaleFailure(planted);
  const { namespace } = planted.options;
  const metadata = { namespace, name: "cloud", labels: { "cluster.x-k8s.io/cluster-name": planted.name } };
  secret = { apiVersion: "v1", kind: "Secret", metadata, stringData: { password: "MARKER-secret" } };
  for (const object of [...planted.objects, secret])
    annotate(object, "kubectl.kubernetes.io/last-applied-configuration", '{"password":"MARKER-applied"}');
  const files = [{ path: "/etc/cloud.conf", content: "MARKER-bootstrap" }];
  for (const object of planted.objects.filter(({ kind }) => kind === "KubeadmConfig"))
    set(object, { "spec.files": files });
  set(planted.controlPlane, { "spec.kubeadmConfigSpec.files": files });
}

beforeAll(async () => {
  server = await startApiServer("west");
  await server.installCrds("v1beta1");
  draft = await loadCluster(server, { release: "v1.10" }, plantMarkers);
  await server.load([secret]);
  // Refloat itself may write, so a refusal can only be the person's.
  const mayImpersonate = { apiGroups: [""], resources: ["users", "groups"], verbs: ["impersonate"] };
  await server.grant("operator", [mayRead(["*"]), mayImpersonate, ...MAY_PATCH]);
  const kubeconfig = await writeKubeconfig(join(server.folder, "refloat.kubeconfig"), [server.context("operator")]);
  const config = { managementClusters: [{ kubeconfig, allowWrites: true, impersonate: true }] };
  sso = await startSso({ args: [], config, bindings: [OPERATORS] });
});
afterAll(() => Promise.all([sso?.stop(), server.stop()]));

async function signIn(account, claims) {
  sso.provider.accounts[account] = claims;
  return new Visitor(sso.url).signIn(account);
}
const plan = (visitor, remedy = "pause") =>
  visitor.json("/api/v1/plans", {
    managementCluster: "west",
    remedy,
    object: `Cluster/${draft.options.namespace}/${draft.name}`,
  });
const run = (visitor, { id, acknowledgements }) =>
  visitor.json("/api/v1/actions", {
    planId: id,
    reason: "Ticket 4711",
    acknowledged: acknowledgements.map(({ id }) => id),
  });

test("RBAC sees the person, in the dry run and in the write", async () => {
  const zoe = await signIn("zoe", { email: "zoë@example.com", groups: ["platform-team"] });
  const denied = await plan(zoe, "clear-failure");
  expect(denied).toMatchObject({ allowed: false, dryRun: "failed" });
  expect(denied.guards.at(-1).detail).toContain('User "zoë@example.com" cannot patch');

  const revoke = await server.grant("zoë@example.com", MAY_PATCH);
  const allowed = await plan(zoe, "clear-failure");
  expect(allowed.dryRun).toBe("passed");
  await revoke();
  expect((await run(zoe, allowed)).action).toMatchObject({ result: "failed", actor: "zoë@example.com" });
  expect((await server.get(draft.cluster)).status.failureReason).toBe("UpdateError");

  await server.grant("zoë@example.com", MAY_PATCH);
  expect(await run(zoe, await plan(zoe, "clear-failure"))).toMatchObject({ result: "written" });
});

test("a system: group is left out, and a system: user is refused", async () => {
  const member = await signIn("mia", { groups: ["system:masters"] });
  expect((await plan(member)).guards.at(-1).detail).toContain('User "mia@example.com" cannot patch');
  const namesake = await signIn("sam", { email: "system:admin", groups: ["platform-team"] });
  expect((await plan(namesake)).guards.at(-1).detail).toContain('Refloat never impersonates "system:admin"');
});

test("a log is read as the person, without the groups that the kubeconfig impersonates", async () => {
  const context = server.context();
  Object.assign(context.user, { as: "admin", "as-groups": ["system:masters"] });
  const kubeconfig = await writeKubeconfig(join(server.folder, "masters.kubeconfig"), [context]);
  const [connection] = loadConnections({ kubeconfig, contexts: [], allContexts: false });
  const source = createLiveSource({ name: "west", connection });
  const log = await source.readLog(
    { namespace: "default", pod: "manager", name: "manager" },
    { as: { user: "ana", groups: [] } },
  );
  source.stop();
  expect(log).toEqual({ state: "forbidden", message: expect.stringContaining('User "ana" cannot get') });
});

test("what Secrets, bootstrap files and last-applied annotations hold is in no response, log or record", async () => {
  const stored = JSON.stringify(await server.get(draft.controlPlane));
  expect(stored).toMatch(/MARKER-applied.*MARKER-bootstrap/);
  await server.grant("petra@example.com", MAY_PATCH);
  const petra = await signIn("petra", { groups: ["platform-team"] });
  const planned = await plan(petra);
  const action = await run(petra, planned);
  expect(action.result).toBe("written");

  const { namespace, name } = draft.options;
  const objectView = (object) => ({ view: "object", managementCluster: "west", key: keyOf(object) });
  const paths = [
    ...["findings", "clusters", "providers", "moves", "actions", "actions/export"].map((list) => `/api/v1/${list}`),
    `/api/v1/timeline?managementCluster=west&namespace=${namespace}&name=${name}`,
    `/api/v1/moves/readiness?managementCluster=west&namespace=${namespace}`,
    ...["/", `/clusters/west/${namespace}/${name}`],
    ...[...draft.objects, secret].map(
      (object) => `/api/internal/view?view=${encodeURIComponent(JSON.stringify(objectView(object)))}`,
    ),
  ];
  const answers = await Promise.all(paths.map(async (path) => (await petra.get(path)).text()));
  const database = readdirSync(sso.folder).filter((file) => file.startsWith("refloat.db"));
  const kept = database.map((file) => readFileSync(join(sso.folder, file), "latin1"));
  const all = [JSON.stringify([planned, action]), ...answers, sso.log(), ...kept].join("\n");
  expect(all).toContain("kind: KubeadmConfig");
  expect(all).toContain("kind: Secret");
  expect(all).not.toContain("MARKER");
  expect(all).not.toContain(btoa("MARKER-secret"));
});
