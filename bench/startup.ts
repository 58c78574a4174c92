import { tokenOf, type ApiServer } from "@/e2e/harness/api-server";
import { remediesAt } from "@/e2e/harness/remedies";
import { groupOf } from "@/lib/kube/identity";
import { pluralOf } from "@/lib/demo/crds";
import { startChurn } from "./churn";
import { benchCluster } from "./fleet";
import { SITE } from "./live-fleet";
import { BIN, childScript, ratio, sideBySide, wallTime, type Row } from "./measure";
import { startServing } from "./serving";

const kinds = [...new Map(benchCluster(0, SITE, 0).objects.map(({ kind, apiVersion }) => [kind, apiVersion]))];

function kubectlGet({ kubectl, kubeconfig }: ApiServer, where: string): Promise<number> {
  const resources = kinds.map(([kind]) => pluralOf(kind)).join();
  return wallTime(kubectl, ["--kubeconfig", kubeconfig, "get", resources, where, "--output=json"]);
}

/** A plan's guards read the target's whole namespace, while the API server is busy. */
export async function measurePlan(server: ApiServer, url: string, clusters: number): Promise<Row[]> {
  const { cluster, placement } = benchCluster(0, SITE, 0);
  async function plan(): Promise<number> {
    const start = performance.now();
    await remediesAt(url, SITE).plan("pause", cluster);
    return (performance.now() - start) / 1000;
  }
  const stopChurn = startChurn(server, clusters);
  const times = await sideBySide(plan, () => kubectlGet(server, `--namespace=${placement.namespace}`));
  return [ratio(`A plan, against \`kubectl get\` of its namespace, at ${stopChurn()} writes a second`, times, "s", 1)];
}

export async function measureStartup(server: ApiServer): Promise<Row[]> {
  const paths = kinds.map(
    ([kind, apiVersion]) => `/${groupOf(apiVersion) ? "apis" : "api"}/${apiVersion}/${pluralOf(kind)}`,
  );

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
  const kubectl = await kubectlGet(server, "--all-namespaces");
  return [
    ratio("`check`, against a bare list", [ours, baseline], "s", 1.5),
    ratio("`serve` until it is ready, against a bare list", [served, baseline], "s", 1.5),
    ratio("`check`, against `kubectl get`", [ours, kubectl], "s", 1 / 8),
  ];
}
