import { isDeepStrictEqual } from "node:util";
import { CLUSTER } from "@/lib/capi/names";
import { sameKind, type GroupKind } from "@/lib/kube/identity";
import { CONNECTING, withClockSkew, type ReadProblem, type SyncStatus } from "@/lib/kube/sync-status";
import { seconds } from "@/lib/kube/time";
import type { Sink } from "../source";
import { Catalog, type CustomKind } from "./catalog/catalog";
import { DiscoveryPoller } from "./catalog/discovery";
import { CRDS, planSubscriptions } from "./catalog/plan";
import type { ApiClient } from "./client/api-client";
import { nextProblem, NO_CLUSTER_API, type RequestFailure } from "./client/api-error";
import { Heartbeat } from "./heartbeat";
import { ReflectorSet } from "./reflector/reflector-set";
import type { Timing } from "./timing";

/** Changes that come this close together make one report. */
const BATCH_TIME = 20;
const PROGRESS_INTERVAL = seconds(1);

/** Reads one management cluster into a sink, and says how far that can be trusted. */
export class LiveReader {
  private readonly heartbeat: Heartbeat;
  private readonly reflectors: ReflectorSet;
  private readonly discovery: DiscoveryPoller;
  private readonly catalog: Catalog;

  private state: SyncStatus["state"] = "connecting";
  private problem: ReadProblem | undefined;
  private isReachable = false;
  lastReadAt: number | undefined;
  private reported = { syncStatus: CONNECTING, at: 0 };
  private updateTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly client: ApiClient,
    private readonly sink: Sink,
    private readonly namespaces: readonly string[] | undefined,
    timing: Timing,
    extraKinds?: readonly GroupKind[],
  ) {
    const onChange = () => this.scheduleUpdate();
    this.catalog = new Catalog(onChange, extraKinds);
    this.heartbeat = new Heartbeat(
      client,
      timing,
      () => this.reflectors.watchedPath(CLUSTER),
      (error) => (error ? this.onOutage(error) : this.onContact()),
    );
    this.discovery = new DiscoveryPoller(client, timing, onChange);
    this.reflectors = new ReflectorSet({
      client,
      timing,
      onChange,
      onConnectionError: () => this.heartbeat.hurry(),
      sink: {
        put: (object, untrimmed) => {
          this.catalog.put(object);
          sink.put(object, untrimmed);
        },
        remove: (ref) => [this.catalog, sink].forEach((receiver) => receiver.remove(ref)),
      },
    });
  }

  start(): void {
    this.heartbeat.start();
  }

  stop(): void {
    this.isReachable = false;
    clearTimeout(this.updateTimer);
    this.heartbeat.stop();
    this.discovery.stop();
    this.reflectors.stop();
    this.client.close();
  }

  private onContact(): void {
    this.isReachable = true;
    if (this.state !== "connected") return this.update();
    this.lastReadAt = Date.now();
    if (this.client.clock.skew !== (this.reported.syncStatus.clockSkew ?? 0)) this.update();
  }

  /** Only the heartbeat runs until the server is back. Then everything is listed again, not resumed. */
  private onOutage(failure: RequestFailure): void {
    this.isReachable = false;
    this.discovery.stop();
    this.reflectors.suspend(this.lose(failure));
    this.client.dropSockets();
    this.report();
  }

  private lose(failure: RequestFailure): ReadProblem {
    this.state = "lost";
    return (this.problem = nextProblem(this.problem, failure, { since: Date.now(), lastReadAt: this.lastReadAt }));
  }

  private scheduleUpdate(): void {
    if (this.isReachable) this.updateTimer ??= setTimeout(() => this.update(), BATCH_TIME);
  }

  /** Starts the reflectors before it reports, so that a kind which was just found counts as pending. */
  private update(): void {
    clearTimeout(this.updateTimer);
    this.updateTimer = undefined;
    if (!this.isReachable) return;

    const customKinds = this.findCustomKinds();
    this.reflectors.follow(planSubscriptions(customKinds, this.catalog.providerNamespaces(), this.namespaces));

    const isCatalogKnown = !this.reflectors.isPending(CRDS) && !this.discovery.isPending;
    if (isCatalogKnown && !customKinds.some(({ kind }) => sameKind(kind, CLUSTER))) {
      this.lose(this.discovery.error ?? NO_CLUSTER_API);
    } else if (isCatalogKnown && !this.reflectors.isPending()) {
      [this.state, this.problem, this.lastReadAt] = ["connected", undefined, Date.now()];
    } else if (this.state === "lost") {
      // Recovery is one report, not one for each kind.
      return;
    }
    if (this.state !== "connecting" || Date.now() - this.reported.at >= PROGRESS_INTERVAL) this.report();
  }

  private findCustomKinds(): CustomKind[] {
    if (this.reflectors.isListed(CRDS)) this.discovery.reset();
    else if (!this.reflectors.isPending(CRDS)) this.discovery.follow(this.catalog.otherGroups());
    return this.catalog.customKinds(this.discovery.kinds && [...this.discovery.kinds.values()].flat());
  }

  private report(): void {
    const { state, problem, namespaces } = this;
    const seen: SyncStatus = {
      state,
      ...(problem && { problem }),
      kinds: this.reflectors.syncStatuses(),
      ...(namespaces && { namespaces }),
      seesAllCrds: this.reflectors.isListed(CRDS),
    };
    const syncStatus = withClockSkew(seen, this.client.clock.skew);
    if (isDeepStrictEqual(syncStatus, this.reported.syncStatus)) return;
    this.reported = { syncStatus, at: Date.now() };
    this.sink.report(syncStatus);
  }
}
