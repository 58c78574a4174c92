import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { startApiServer, type ApiServer } from "@/e2e/harness/api-server";
import { buildCluster } from "@/lib/demo/cluster";

describe.each([
  { generation: "v1beta1", release: "v1.10" },
  { generation: "v1beta2", release: "v1.13" },
] as const)("the harness with $generation CRDs", ({ generation, release }) => {
  let server: ApiServer;
  beforeAll(async () => {
    server = await startApiServer(generation);
    await server.installUpstreamCrds(generation);
  });
  afterAll(() => server.stop());

  it("loads a built cluster with its status and its owners, for kubectl to read", async () => {
    const { objects, cluster, deployment } = buildCluster({ release });
    await server.load(objects);

    const stored = await server.get(cluster);
    expect(stored.status).toMatchObject(cluster.status ?? {});
    expect((await server.get(deployment)).metadata.ownerReferences?.[0]?.uid).toBe(stored.metadata.uid);
    const args = ["--kubeconfig", server.kubeconfig, "--cache-dir", server.folder, "get", "clusters", "-Ao", "name"];
    const { stdout } = await promisify(execFile)(server.kubectl, args);
    expect(stdout).toBe(`cluster.cluster.x-k8s.io/${cluster.metadata.name}\n`);
  });
});
