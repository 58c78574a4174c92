// One cluster that is broken all over, at two sizes. Ten times the size may cost twelve times as much.
import { buildCluster } from "@/lib/demo/cluster";
import type { ClusterDraft, MachineDraft } from "@/lib/demo/cluster-draft";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { hours } from "@/lib/kube/time";
import { checkOf, writeDump } from "./dump";
import { ratio, sideBySide, type Row } from "./measure";

function broken(workers: number, damage: (draft: ClusterDraft, worker: MachineDraft) => unknown): object[] {
  const draft = buildCluster({ workers, now: Date.now() });
  for (const worker of draft.workers) damage(draft, worker);
  return draft.objects;
}

const SHAPES: Record<string, (scale: number) => object[]> = {
  "5,000 blocked drains": (scale) => broken(500 * scale, (draft, worker) => blockDrain(draft, worker, hours(3))),
  "5,000 unhealthy Nodes": (scale) => broken(500 * scale, (draft, worker) => breakNode(draft, worker, hours(3))),
  "100 messages of 30,000 letters": (scale) =>
    broken(100, (draft, worker) => breakNode(draft, worker, hours(3), "x".repeat(3000 * scale))),
};

export async function measureGrowth(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, build] of Object.entries(SHAPES)) {
    const checks = [10, 1].map((scale) => checkOf(writeDump(`broken-${scale}`, build(scale))));
    rows.push(ratio(`\`check\` on ${name}, against a tenth`, await sideBySide(...checks), "s", 12));
  }
  return rows;
}
