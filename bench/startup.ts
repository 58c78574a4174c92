import { tokenOf, type ApiServer } from "@/e2e/harness/api-server";
import { groupOf } from "@/lib/kube/identity";
import { pluralOf } from "@/lib/demo/crds";
import { benchCluster } from "./fleet";
import { SITE } from "./live-fleet";
import { BIN, childScript, ratio, sideBySide, wallTime, type Row } from "./measure";
import { startServing } from "./serving";

export async function measureStartup(server: ApiServer): Promise<Row[]> {
  const kinds = [...new Map(benchCluster(0, SITE, 0).objects.map(({ kind, apiVersion }) => [kind, apiVersion]))];
  const paths = kinds.map(
    ([kind, apiVersion]) => `/${groupOf(apiVersion) ? "apis" : "api"}/${apiVersion}/${pluralOf(kind)}`,
  );
  const resources = kinds.map(([kind]) => pluralOf(kind)).join();

  const refloat = () =>
    wallTime(process.execPath, [BIN, "check", "--kubeconfig", server.kubeconfig, "--output", "json"]);
  const bare = () =>
    wallTime(process.execPath, [
      childScript("bare-list"),
      server.url,
      server.authority.cert,
      tokenOf("admin"),
      ...paths,
    ]);
  async function serve(): Promise<number> {
    const start = performance.now();
    const serving = await startServing(server);
    const took = (performance.now() - start) / 1000;
    await serving.stop();
    return took;
  }
  // The first read of each kind fills the API server's own cache.
  await refloat();
  const [ours = NaN, served = NaN, baseline = NaN] = await sideBySide(refloat, serve, bare);
  const kubectl = await wallTime(server.kubectl, [
    "--kubeconfig",
    server.kubeconfig,
    "get",
    resources,
    "--all-namespaces",
    "--output=json",
  ]);
  return [
    ratio("`check`, against a bare list", [ours, baseline], "s", 1.4),
    ratio("`serve` until it is ready, against a bare list", [served, baseline], "s", 1.4),
    ratio("`check`, against `kubectl get`", [ours, kubectl], "s", 1 / 8),
  ];
}
