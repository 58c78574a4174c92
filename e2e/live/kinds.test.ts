import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { mayRead, startApiServer, type ApiServer } from "@/e2e/harness/api-server";
import { startFaultProxy } from "@/e2e/harness/fault-proxy";
import { eventually, observe, type ObservedSource } from "@/e2e/harness/observed-source";
import { LABEL } from "@/lib/capi/names";
import { buildCluster } from "@/lib/demo/cluster";
import type { KubeObject } from "@/lib/kube/object";

const INFRASTRUCTURE = "infrastructure.cluster.x-k8s.io";
const CAPI_GROUPS = [
  "",
  "infrastructure.",
  "bootstrap.",
  "controlplane.",
  "addons.",
  "ipam.",
  "runtime.",
  "clusterctl.",
].map((prefix) => `${prefix}cluster.x-k8s.io`);

function object(apiVersion: string, kind: string, id: string, fields = {}, labels = {}): KubeObject {
  const [namespace, name = ""] = id.split("/");
  return { apiVersion, kind, metadata: { name, namespace: namespace || undefined, labels }, ...fields };
}

/** The first version is the storage version. */
function crd(group: string, kind: string, { versions = ["v1"], scope = "Namespaced", labels = {}, extra = {} } = {}) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const served = versions.map((name, index) => ({ name, served: true, storage: index === 0, schema }));
  const spec = { group, scope, names: { kind, plural }, versions: served, ...extra };
  return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", `/${plural}.${group}`, { spec }, labels);
}

function deployment(id: string, labels = {}): KubeObject {
  const template = { metadata: { labels: { app: "a" } }, spec: { containers: [{ name: "a", image: "a" }] } };
  return object("apps/v1", "Deployment", id, { spec: { selector: { matchLabels: { app: "a" } }, template } }, labels);
}

function webhooks(namespace: string, apiGroup: string): KubeObject {
  const webhook = {
    name: "check.example.com",
    clientConfig: { service: { namespace, name: "hook" } },
    rules: [{ apiGroups: [apiGroup], apiVersions: ["*"], resources: ["nothings"], operations: ["CREATE"] }],
    sideEffects: "None",
    admissionReviewVersions: ["v1"],
  };
  const kind = "ValidatingWebhookConfiguration";
  return object("admissionregistration.k8s.io/v1", kind, `/${namespace}`, { webhooks: [webhook] });
}

const event = (name: string, type: string, reason: string) =>
  object("v1", "Event", `retail/${name}`, { type, reason, involvedObject: { namespace: "retail" } });
const lease = (id: string) => object("coordination.k8s.io/v1", "Lease", id);
const namespacesOf = (seen: ObservedSource, kind: string) =>
  seen.syncStatus.kinds.filter((syncStatus) => syncStatus.kind === kind).map(({ namespace }) => namespace);

let server: ApiServer;
beforeAll(async () => {
  server = await startApiServer("kinds");
});
afterAll(() => server.stop());

const connect = async (entry = server.context(), options = {}) =>
  (await observe(server, entry, options)).until({ state: "connected" });

// First, while the server is still empty.
it("says that a context has no Cluster API, and heals when it is installed", async () => {
  await server.grant("guest", [mayRead(CAPI_GROUPS)]);
  const sources = [await observe(server), await observe(server, server.context("guest"))];
  for (const seen of sources) {
    await seen.until({ state: "lost", problem: { cause: "no-cluster-api" } });
    expect(seen.syncStatus.kinds.map(({ kind }) => kind)).toEqual(["CustomResourceDefinition"]);
  }
  await server.installCrds("v1beta1");
  for (const seen of sources) {
    await seen.until({ state: "connected" });
    await seen.untilKind("Cluster", { state: "listed", version: "v1beta1" });
    expect(seen.syncStatus.problem).toBeUndefined();
  }
});

describe("with a fleet", () => {
  beforeAll(async () => {
    await server.installCrds("v1beta1");
    await server.load([
      ...buildCluster({ release: "v1.10", namespace: "retail", name: "shop" }).objects,
      ...buildCluster({ release: "v1.10", namespace: "labs", name: "test" }).objects,
      crd("example.com", "Network"),
      crd("example.com", "Unrelated"),
      crd("example.com", "Labelled", { labels: { [LABEL.clusterctl]: "" } }),
      crd(INFRASTRUCTURE, "AcmeCloud", { versions: ["v1alpha1", "v1"] }),
      crd(INFRASTRUCTURE, "AcmeAccount", { scope: "Cluster" }),
      object("example.com/v1", "Network", "retail/lan"),
      object("example.com/v1", "Unrelated", "retail/other"),
      object(`${INFRASTRUCTURE}/v1alpha1`, "AcmeCloud", "retail/cloud", {
        spec: { networkRef: { apiGroup: "example.com", kind: "Network", name: "lan" } },
      }),
      object("v1", "Secret", "retail/password", { stringData: { password: "hunter2" } }),
      object("v1", "ConfigMap", "retail/settings", { data: { password: "hunter2" } }),
      event("warning", "Warning", "Failed"),
      event("created", "Normal", "SuccessfulCreate"),
      event("noise", "Normal", "Pulled"),
      deployment("capi-system/manager", { [LABEL.provider]: "cluster-api" }),
      deployment("labs/app"),
      ...["capi-system/leader", "labs/leader"].map(lease),
    ]);
  });

  it("is connected only once it holds everything, referred kinds included", async () => {
    const seen = await connect();
    const first = seen.reports.findIndex(({ state }) => state === "connected");
    await seen.untilInSyncWith(server);
    expect(seen.reports.slice(first)).toHaveLength(1);
    expect(seen.heldAtReport[first]).toBe(seen.objects.size);

    expect(seen.syncStatus.seesAllCrds).toBe(true);
    expect(seen.names("Cluster")).toEqual(["labs/test", "retail/shop"]);
    expect(seen.names("Network")).toEqual(["retail/lan"]);
    expect(seen.names("CustomResourceDefinition")).toContain("/unrelateds.example.com");
    expect(seen.kind("Unrelated")).toBeUndefined();
    expect(seen.kind("AcmeCloud")?.version).toBe("v1alpha1");
    const optional = ["Cluster", "AcmeAccount", "Network", "Labelled", "Secret"].map(
      (kind) => seen.kind(kind)?.optional,
    );
    expect(optional).toEqual([false, false, true, true, true]);
  });

  it("reads Warnings and a few Normal Events, as one kind", async () => {
    const seen = await connect();
    expect(seen.names("Event").filter((name) => name.startsWith("retail/"))).toEqual([
      "retail/created",
      "retail/warning",
    ]);
    expect(namespacesOf(seen, "Event")).toEqual([undefined]);
  });

  it("is never sent the data of a Secret or a ConfigMap", async () => {
    const proxy = await startFaultProxy(server);
    onTestFinished(() => proxy.stop());
    const seen = await connect(proxy.context());
    await server.create(object("v1", "Secret", "retail/later", { stringData: { password: "hunter2" } }));
    await eventually(() =>
      expect(seen.names("Secret")).toEqual(expect.arrayContaining(["retail/later", "retail/password"])),
    );

    const requests = proxy.requests.filter(({ resource }) => ["secrets", "configmaps"].includes(resource));
    const wire = Buffer.concat(requests.flatMap(({ chunks }) => chunks)).toString();
    for (const name of ["password", "settings", "later"]) expect(wire).toContain(`"name":"${name}"`);
    for (const data of ["hunter2", btoa("hunter2")]) expect(wire).not.toContain(data);
    expect(seen.objects.get("/Secret/retail/later")).toMatchObject({ apiVersion: "v1", kind: "Secret" });
  });

  it("follows providers into their namespaces, and out again", async () => {
    const seen = await connect();
    expect(seen.names("Deployment")).toEqual(["capi-system/manager", "labs/app"]);
    expect(seen.names("Lease")).toEqual(["capi-system/leader"]);

    const service = { namespace: "converter", name: "hook" };
    const conversion = {
      strategy: "Webhook",
      webhook: { conversionReviewVersions: ["v1"], clientConfig: { service } },
    };
    const witnesses = [
      webhooks("admission", "cluster.x-k8s.io"),
      webhooks("policy", "apps"),
      crd(INFRASTRUCTURE, "AcmeDisk", { extra: { conversion } }),
    ];
    await server.load([...witnesses, lease("admission/leader")]);
    await eventually(() => {
      for (const kind of ["Pod", "Service", "EndpointSlice", "Lease"]) {
        expect(namespacesOf(seen, kind)).toEqual(expect.arrayContaining(["admission", "capi-system", "converter"]));
      }
      expect(seen.names("Lease")).toEqual(["admission/leader", "capi-system/leader"]);
    });
    expect(namespacesOf(seen, "Pod")).not.toContain("policy");

    await Promise.all(witnesses.map((witness) => server.delete(witness)));
    await eventually(() => expect(seen.names("Lease")).toEqual(["capi-system/leader"]));
    await seen.untilInSyncWith(server);
  });

  it("follows a CRD that is added, updated, deleted and created again", async () => {
    const seen = await connect();
    const widget = (name: string) => object(`${INFRASTRUCTURE}/v1`, "Widget", `retail/${name}`);
    await server.load([crd(INFRASTRUCTURE, "Widget"), widget("first")]);
    await eventually(() => expect(seen.names("Widget")).toEqual(["retail/first"]));

    await server.load([crd(INFRASTRUCTURE, "Widget", { versions: ["v2", "v1"] })]);
    await seen.untilKind("Widget", { version: "v2", state: "listed" });
    expect(seen.objects.get(`${INFRASTRUCTURE}/Widget/retail/first`)?.apiVersion).toBe(`${INFRASTRUCTURE}/v2`);

    await server.delete(crd(INFRASTRUCTURE, "Widget"));
    await eventually(() => expect([seen.kind("Widget"), seen.names("Widget")]).toEqual([undefined, []]));

    await server.load([crd(INFRASTRUCTURE, "Widget"), widget("second")]);
    await seen.untilKind("Widget", { version: "v1", state: "listed" });
    await seen.untilInSyncWith(server);
    expect(seen.names("Widget")).toEqual(["retail/second"]);
    expect(seen.reports.flatMap(({ kinds }) => kinds.filter(({ state }) => state === "failed"))).toEqual([]);
  });

  it("names a dead conversion webhook", async () => {
    const seen = await connect();
    await server.load([crd(INFRASTRUCTURE, "Gadget"), object(`${INFRASTRUCTURE}/v1`, "Gadget", "retail/old")]);
    const clientConfig = { service: { namespace: "retail", name: "absent" } };
    const conversion = { strategy: "Webhook", webhook: { conversionReviewVersions: ["v1"], clientConfig } };
    const upgraded = crd(INFRASTRUCTURE, "Gadget", { versions: ["v2", "v1"], extra: { conversion } });
    await eventually(() => expect(seen.names("Gadget")).toEqual(["retail/old"]));
    await server.load([upgraded]);
    await seen.untilKind("Gadget", { state: "failed", problem: { cause: "conversion-webhook" } });
    expect(seen.names("Gadget")).toEqual(["retail/old"]);

    await server.patch(upgraded, { spec: { conversion: { strategy: "None", webhook: null } } });
    await seen.untilKind("Gadget", { state: "listed", version: "v2" });
  });

  it("says which kinds are forbidden, and whether they are required", async () => {
    await server.grant("viewer", [mayRead(["apiextensions.k8s.io"]), mayRead(["cluster.x-k8s.io"], ["clusters"])]);
    const seen = await connect(server.context("viewer"));
    const problem = {
      cause: "forbidden",
      message: expect.stringContaining("cannot list resource"),
      since: expect.any(Number),
    };
    expect(seen.kind("Cluster")).toMatchObject({ state: "listed" });
    expect(seen.kind("Machine")).toMatchObject({ state: "failed", optional: false, problem });
    expect(seen.kind("Secret")).toMatchObject({ state: "failed", optional: true, problem });
    expect(seen.kind("Secret")?.problem?.lastReadAt).toBeUndefined();
  });

  it("uses discovery where CRDs are forbidden", async () => {
    await server.grant("operator", [mayRead([...CAPI_GROUPS, "example.com"])]);
    const seen = await connect(server.context("operator"));
    expect(seen.syncStatus.seesAllCrds).toBe(false);
    expect(seen.names("Cluster")).toEqual(["labs/test", "retail/shop"]);
    expect(seen.names("Network")).toEqual(["retail/lan"]);
    expect(seen.kind("AcmeCloud")).toMatchObject({ version: "v1alpha1", state: "listed" });
    expect(seen.kind("Unrelated")).toBeUndefined();

    await server.load([crd(INFRASTRUCTURE, "Sprocket"), object(`${INFRASTRUCTURE}/v1`, "Sprocket", "retail/new")]);
    await eventually(() => expect(seen.names("Sprocket")).toEqual(["retail/new"]));
    await server.delete(crd(INFRASTRUCTURE, "Sprocket"));
    await eventually(() => expect([seen.kind("Sprocket"), seen.names("Sprocket")]).toEqual([undefined, []]));
  });

  it("reads namespace by namespace for someone without cluster-wide rights", async () => {
    await server.grant("tenant", [mayRead(["*"])], "retail");
    const seen = await connect(server.context("tenant"), { namespaces: ["retail", "labs"] });
    expect(seen.syncStatus).toMatchObject({ namespaces: ["retail", "labs"], seesAllCrds: false });
    expect(seen.names("Cluster")).toEqual(["retail/shop"]);
    expect(seen.syncStatus.kinds.filter(({ kind }) => kind === "Cluster")).toMatchObject([
      { namespace: "labs", state: "failed", optional: false, problem: { cause: "forbidden" } },
      { namespace: "retail", state: "listed", optional: false },
    ]);
    expect(seen.kind("AcmeAccount")).toMatchObject({ state: "failed", optional: true });
  });
});
