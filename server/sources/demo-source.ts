import { LABEL, MACHINE } from "@/lib/capi/names";
import { trim } from "@/lib/capi/providers";
import { demoFleet, type DemoSite } from "@/lib/demo/fleet";
import { demoWorkload } from "@/lib/demo/workload";
import { isKind, keyOf } from "@/lib/kube/identity";
import { labelOf } from "@/lib/kube/object";
import { minutes } from "@/lib/kube/time";
import { LISTS, readDeprecatedApis, type WorkloadReading } from "@/lib/workloads/workload";
import { MemorySource } from "./memory-source";
import type { Sink, Source, WorkloadTarget } from "./source";

const trimAll = (objects: unknown[]) => objects.flatMap((object) => trim(object) ?? []);

/** No controller runs in the demo, so its healthy rollouts are wound back before they could count as stalled. */
class DemoSource extends MemorySource {
  private timer?: NodeJS.Timeout;

  readonly readWorkload: Source["readWorkload"];

  constructor({ name, objects }: DemoSite, hasWorkloads: boolean) {
    super({ name, mode: "demo", objects: trimAll(objects) });
    this.readWorkload = hasWorkloads ? (cluster) => this.inventWorkload(cluster) : undefined;
  }

  private async inventWorkload({ namespace, name }: WorkloadTarget): Promise<WorkloadReading> {
    const machines = (await this.readFresh()).objects.filter(
      (it) => isKind(it, MACHINE) && it.metadata.namespace === namespace && labelOf(it, LABEL.clusterName) === name,
    );
    const { nodes, pods, budgets, metrics } = demoWorkload(name, machines);
    const lists = {
      nodes: nodes.map(LISTS.nodes.read),
      pods: pods.map(LISTS.pods.read),
      budgets: budgets.map(LISTS.budgets.read),
    };
    const empty = { namespaces: [], daemonSets: [], attachments: [], volumes: [], unread: {} };
    return { workload: { ...lists, ...empty, deprecatedApis: readDeprecatedApis(metrics) } };
  }

  override start(sink: Sink): void {
    super.start(sink);
    this.timer = setInterval(() => {
      const site = demoFleet(Date.now()).find(({ name }) => name === this.name);
      for (const object of trimAll(site?.moving ?? [])) if (!this.written.has(keyOf(object))) this.put(object);
    }, minutes(4));
  }

  override stop(): void {
    clearInterval(this.timer);
    super.stop();
  }
}

export const createDemoSources = ({ workloads = false } = {}): Source[] =>
  demoFleet(Date.now()).map((site) => new DemoSource(site, workloads));
