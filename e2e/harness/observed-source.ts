// A live source with a sink that remembers everything, for vitest.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { NORMAL_EVENT_REASONS } from "@/lib/capi/cache/watched";
import { trim } from "@/lib/capi/providers";
import { textAt } from "@/lib/kube/fields";
import { keyOf, objectKey, type ObjectRef } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import { CONNECTING, type KindSyncStatus, type SyncStatus } from "@/lib/kube/sync-status";
import { createLiveSource, type LiveSourceOptions } from "@/server/sources/live/live-source";
import { loadConnections, type ApiConnection } from "@/server/sources/live/load-connections";
import type { Timing } from "@/server/sources/live/timing";
import type { Sink, Source } from "@/server/sources/source";
import type { ApiServer } from "./api-server";
import { writeKubeconfig, type ContextEntry } from "./kubeconfig";

/** Waits are short. Deadlines are not, so that a busy machine causes no fault of its own. */
export const QUICK: Partial<Timing> = {
  heartbeatInterval: 300,
  firstRetry: 50,
  reconnectLimit: 300,
  retryLimit: 500,
  watchSteady: 300,
  discoveryInterval: 500,
};

export const eventually = <T>(check: () => T | Promise<T>): Promise<T> =>
  vi.waitFor(check, { timeout: 60_000, interval: 50 });

const isWatched = (object: KubeObject): boolean =>
  object.kind !== "Event" || object.type === "Warning" || NORMAL_EVENT_REASONS.includes(textAt(object, "reason") ?? "");

export class ObservedSource implements Sink {
  readonly objects = new Map<string, KubeObject>();
  readonly reports: SyncStatus[] = [];
  /** How many objects the sink held at each report. */
  readonly heldAtReport: number[] = [];
  readonly source: Source;

  constructor(connection: ApiConnection, options: Partial<LiveSourceOptions> = {}) {
    const timing = { ...QUICK, ...options.timing };
    this.source = createLiveSource({ name: connection.name, connection, ...options, timing });
    this.source.start(this);
    onTestFinished(() => this.source.stop());
  }

  put(object: KubeObject): void {
    this.objects.set(keyOf(object), object);
  }

  remove(ref: ObjectRef): void {
    this.objects.delete(objectKey(ref));
  }

  report(syncStatus: SyncStatus): void {
    this.reports.push(syncStatus);
    this.heldAtReport.push(this.objects.size);
  }

  get syncStatus(): SyncStatus {
    return this.reports.at(-1) ?? CONNECTING;
  }

  kind(kind: string): KindSyncStatus | undefined {
    return this.syncStatus.kinds.find((syncStatus) => syncStatus.kind === kind);
  }

  /** `namespace/name` of each object of a kind, sorted. */
  names(kind: string): string[] {
    const objects = [...this.objects.values()].filter((object) => object.kind === kind);
    return objects.map(({ metadata }) => `${metadata.namespace ?? ""}/${metadata.name}`).sort();
  }

  async until(expected: object): Promise<this> {
    await eventually(() => expect(this.syncStatus).toMatchObject(expected));
    return this;
  }

  async untilKind(kind: string, expected: object): Promise<void> {
    await eventually(() => expect(this.kind(kind)).toMatchObject(expected));
  }

  /** Every kind is listed, and the sink holds exactly what a fresh list of them gives. */
  async untilInSyncWith(server: ApiServer): Promise<void> {
    await eventually(async () => {
      expect(this.syncStatus.state).toBe("connected");
      expect(this.syncStatus.kinds.filter(({ state }) => state !== "listed")).toEqual([]);
      const lists = this.syncStatus.kinds.map(async ({ group, version, kind, namespace }) => {
        const objects = await server.list(group ? `${group}/${version}` : version, kind);
        return objects.filter((object) => isWatched(object) && (!namespace || object.metadata.namespace === namespace));
      });
      const fresh = (await Promise.all(lists)).flat().map((object) => [keyOf(object), trim(object)]);
      expect(Object.fromEntries(this.objects)).toEqual(Object.fromEntries(fresh));
    });
  }
}

/** Starts a source by way of a kubeconfig file. It stops when the test ends. */
export async function observe(
  server: ApiServer,
  entry: ContextEntry = server.context(),
  options?: Partial<LiveSourceOptions>,
) {
  const kubeconfig = await writeKubeconfig(join(server.folder, `kubeconfig-${randomUUID()}`), [entry]);
  const [connection] = loadConnections({ kubeconfig, contexts: [], allContexts: false });
  if (!connection) throw new Error(`${kubeconfig} gave no connection`);
  return new ObservedSource(connection, options);
}
