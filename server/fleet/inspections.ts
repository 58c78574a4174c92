// Looks into workload clusters when a query asks, and keeps each result for a short time. Nothing is watched.
import { setTimeout as sleep } from "node:timers/promises";
import { clusterKey } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import type { Cluster } from "@/lib/capi/model/cluster";
import { readCluster } from "@/lib/capi/model/read-cluster";
import { minutes, seconds } from "@/lib/kube/time";
import { BEING_READ, inspectWorkload, type Inspection } from "@/lib/workloads/inspection";
import type { Lane } from "@/server/sources/source";
import type { Fleet } from "./fleet";

/** A result this old is read again when it is next asked for, and is shown meanwhile. */
const FRESH_FOR = minutes(1);
const KEPT_FOR = minutes(5);
/** Less than a proxy in front of Refloat usually allows a request. */
const LONGEST_WAIT = seconds(20);
/** Results that come within this time reach the pages together. */
const BATCH = 250;

const laneFor = (ids: readonly ClusterId[]): Lane => (ids.length > 1 ? "fleet" : "single");

export class Inspections {
  private readonly kept = new Map<string, { inspection: Inspection; readAt: number }>();
  /** By lane and cluster. */
  private readonly running = new Map<string, Promise<void>>();
  private announcement?: NodeJS.Timeout;
  private sweeper?: NodeJS.Timeout;

  constructor(
    private readonly fleet: Fleet,
    private readonly onChange: () => void,
  ) {}

  /**
   * Gives the function that says what is known of one of these clusters now, and starts a reading if that is not fresh.
   * It gives undefined where workload clusters are not read.
   */
  lookupAmong(ids: readonly ClusterId[]): (id: ClusterId) => Inspection | undefined {
    return (id) => {
      if (!this.covers(id.managementCluster)) return undefined;
      void this.refresh(id, laneFor(ids));
      const { inspection, readAt = -Infinity } = this.kept.get(this.keyOf(id)) ?? {};
      return Date.now() - readAt < KEPT_FOR ? inspection : BEING_READ;
    };
  }

  /** Resolves once all of these are fresh, or the wait has been too long. */
  async whenFresh(ids: readonly ClusterId[]): Promise<void> {
    const readings = ids.flatMap((id) => this.refresh(id, laneFor(ids)) ?? []);
    if (readings.length > 0)
      await Promise.race([Promise.all(readings), sleep(LONGEST_WAIT, undefined, { ref: false })]);
  }

  private keyOf(id: ClusterId): string {
    return `${clusterKey(id)} ${this.fleet.diagnosis.cluster(id)?.facts?.workload.uid}`;
  }

  private covers(managementCluster: string): boolean {
    return this.fleet.sourceNamed(managementCluster)?.readWorkload !== undefined;
  }

  private clusterOf({ managementCluster, namespace, name }: ClusterId): Cluster | undefined {
    const reader = this.fleet.diagnosis.reader(managementCluster);
    return reader && readCluster(reader, namespace, name);
  }

  private refresh(id: ClusterId, lane: Lane): Promise<void> | undefined {
    const key = this.keyOf(id);
    const isFresh = Date.now() - (this.kept.get(key)?.readAt ?? -Infinity) < FRESH_FOR;
    if (isFresh || !this.covers(id.managementCluster)) return undefined;
    const job = `${lane} ${key}`;
    const running = this.running.get(`single ${key}`) ?? this.running.get(job);
    if (running) return running;
    const started = this.inspect(id, lane)
      .catch((): Inspection => ({ at: Date.now(), problem: "what it answered could not be understood" }))
      .then((inspection) => {
        this.kept.set(key, { inspection, readAt: Date.now() });
        this.running.delete(job);
        this.announce();
      });
    this.running.set(job, started);
    return started;
  }

  private async inspect(id: ClusterId, lane: Lane): Promise<Inspection> {
    const target = this.fleet.diagnosis.cluster(id)?.facts?.workload;
    const reading = await this.fleet.sourceNamed(id.managementCluster)?.readWorkload?.({ ...id, ...target }, lane);
    // Only now, so that a thousand clusters that wait their turn hold no model in memory.
    const cluster = this.clusterOf(id);
    const at = this.fleet.diagnosis.timeIn(id.managementCluster, Date.now());
    return cluster && reading ? inspectWorkload(cluster, reading, at) : { at, problem: "its Cluster cannot be read" };
  }

  private announce(): void {
    this.announcement ??= setTimeout(() => {
      this.announcement = undefined;
      this.onChange();
    }, BATCH).unref();
    this.sweeper ??= setInterval(() => this.sweep(), FRESH_FOR / 2).unref();
  }

  /** The announcement makes the pages that are open ask again, so only what someone looks at is read again. */
  private sweep(): void {
    for (const [key, { readAt }] of this.kept) if (Date.now() - readAt >= KEPT_FOR) this.kept.delete(key);
    if (this.kept.size === 0) this.sweeper = void clearInterval(this.sweeper);
    this.onChange();
  }
}
