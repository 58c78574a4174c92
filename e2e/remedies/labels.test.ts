import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { set } from "@/lib/demo/draft";
import { startApiServer, writeKubeconfig } from "../harness/api-server";
import { startFaultProxy } from "../harness/fault-proxy";
import { startRefloat } from "../harness/refloat";
import { loadCluster, remediesAt, writeImpatientConfig } from "../harness/remedies";

let server;
beforeAll(async () => {
  server = await startApiServer("west");
  await server.installCrds("v1beta2");
});
afterAll(() => server.stop());

test("label-for-move labels a Secret, whose data never leaves the API server", async () => {
  const data = { "clouds.yaml": Buffer.from("password: swordfish").toString("base64") };
  const secretOf = (draft) => draft.find("Secret", "edge-1-cloud-config");
  const secret = secretOf(
    await loadCluster(server, {}, (draft) => set(secretOf(draft), { "metadata.labels": undefined, data })),
  );
  const proxy = await startFaultProxy(server);
  onTestFinished(() => proxy.stop());
  const kubeconfig = await writeKubeconfig(join(server.folder, "proxied"), [proxy.context()]);
  const config = await writeImpatientConfig(server.folder, {}, ["move-leaves-behind"]);
  const refloat = await startRefloat(["--kubeconfig", kubeconfig, "--config", config, "--allow-writes"]);
  onTestFinished(() => refloat.stop());

  const { plan, run } = remediesAt(refloat.url, proxy.context().name);
  expect((await run(await plan("label-for-move", secret))).status).toBe(200);
  expect(await server.get(secret)).toMatchObject({
    data,
    metadata: { labels: { "clusterctl.cluster.x-k8s.io/move": "" } },
  });
  const patches = proxy.requests.filter(({ resource }) => resource === secret.metadata.name);
  expect(patches).not.toEqual([]);
  for (const { accept, chunks } of patches) {
    expect(accept).toContain("as=PartialObjectMetadata");
    expect(Buffer.concat(chunks).toString()).toContain("PartialObjectMetadata");
    expect(Buffer.concat(chunks).toString()).not.toContain(data["clouds.yaml"]);
  }
});
