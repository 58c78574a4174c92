// For unit tests of what happens over time: the real engine watches drafts that the test goes on changing.
import type { Finding } from "@/lib/api/findings";
import { NOW } from "@/lib/demo/cluster";
import type { ClusterDraft, MachineDraft } from "@/lib/demo/cluster-draft";
import type { Drafts } from "@/lib/demo/draft";
import { recount } from "@/lib/demo/incidents/counters";
import type { UnitMemory } from "@/lib/diagnosis/memory";
import { Replay } from "@/lib/diagnosis/replay";
import { keyOf } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import { minutes, seconds } from "@/lib/kube/time";
import { objectionTo } from "@/lib/remedies";
import { RULES } from "@/lib/rules";
import { objectsOf } from "./diagnose";

const minuteOf = (time: string): number => Math.floor((Date.parse(time) - NOW) / minutes(1));

export class Watch {
  private readonly replay = new Replay(["mgmt"], { rules: RULES, objectionTo, resolveAfter: minutes(5) });
  private readonly drafts: Drafts[];
  private known = new Map<string, KubeObject>();
  private now = NOW;

  constructor(...drafts: Drafts[]) {
    this.drafts = drafts;
    this.pass(seconds(1));
  }

  get diagnosis(): Replay["diagnosis"] {
    return this.replay.diagnosis;
  }

  /** Goes on as a new process would, from what this one has stored. */
  restart(): this {
    const { diagnosis } = this.replay;
    const stored = (unit: string) =>
      (JSON.parse(JSON.stringify(diagnosis.memoryOf(unit) ?? null)) as UnitMemory | null) ?? undefined;
    const watchedAt = this.now;
    this.replay.restart({ memoryOf: stored, watchedAt: () => watchedAt });
    return this;
  }

  get findings(): Finding[] {
    return this.diagnosis.findings();
  }

  /** Each finding that has opened, as "rule 10-25" or "rule 10-", in minutes since the watch began. */
  get story(): string[] {
    return this.replay.episodes.map(
      ({ finding, openedAt, closedAt }) =>
        `${finding.rule} ${minuteOf(openedAt)}-${closedAt ? minuteOf(closedAt) : ""}`,
    );
  }

  /** Delivers the drafts as they are now, then lets time pass. The drafts' own clock moves with it. */
  pass(duration: number): this {
    const current = new Map(objectsOf(...this.drafts).map((object) => [keyOf(object), object]));
    const origin = { at: this.now, managementCluster: "mgmt" };
    for (const object of current.values()) this.replay.apply({ ...origin, type: "MODIFIED", object });
    for (const [key, object] of this.known)
      if (!current.has(key)) this.replay.apply({ ...origin, type: "DELETED", object });
    this.known = current;
    this.now += duration;
    for (const { placement } of this.drafts) placement.now = this.now;
    this.replay.finish(this.now);
    return this;
  }
}

/** Removes a worker as a health check does. The group still wants as many. */
export function removeWorker(draft: ClusterDraft, worker: MachineDraft): void {
  draft.remove(worker.machine, worker.infrastructure, worker.server, worker.bootstrap);
  draft.workers.splice(draft.workers.indexOf(worker), 1);
  recount(draft, 0);
  // A Machine's name is made from the number of objects, and its successor needs another.
  for (const note of ["a", "b", "c", "d", "e", "f"]) draft.event(worker.machine, "Deleted", note, { type: "Normal" });
}

export function healNode(draft: ClusterDraft, { machine }: MachineDraft): void {
  draft.oldConditions(machine, ["NodeHealthy"], { ago: 0 });
  draft.newConditions(machine, ["NodeHealthy", "NodeReady", "Ready", "Available"], { ago: 0 });
  recount(draft, 0);
}

/** Every worker that the group wants is there and ready. */
export function settleWorkers(draft: ClusterDraft): void {
  recount(draft, 0);
  draft.oldConditions(draft.deployment, ["Ready", "Available"], { ago: 0 });
  draft.newConditions(draft.deployment, ["Available"], { ago: 0 });
}
