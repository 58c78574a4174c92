// Reads, unasked, the logs of the providers whose objects wait without saying why.
import { setImmediate } from "node:timers/promises";
import type { Logger } from "pino";
import { silentWaitsOf } from "@/lib/capi/analysis/logged-errors";
import { CacheReader } from "@/lib/capi/cache/cache-reader";
import type { LogReading } from "@/lib/capi/cache/log-reading";
import type { ObjectCache } from "@/lib/capi/cache/object-cache";
import { providerOfKind } from "@/lib/capi/management/controllers";
import type { Cluster } from "@/lib/capi/model/cluster";
import { readCluster } from "@/lib/capi/model/read-cluster";
import { groupById } from "@/lib/kube/group-by";
import { kindKey, type ObjectRef } from "@/lib/kube/identity";
import { minutes } from "@/lib/kube/time";
import { readEntries } from "@/lib/logs/entries";
import { addErrors, indexErrors, reconciledIn } from "@/lib/logs/errors";
import { logOriginFor, type LogOrigin } from "@/lib/logs/responsible";
import type { Source } from "../sources/source";
import type { Fleet } from "./fleet";
import { Scheduler } from "./scheduler";

const INTERVAL = minutes(1);
const LOGS_PER_ROUND = 4;
/** Most waits end sooner. */
const BRIEF_WAIT = minutes(2);
/** Each refusal is a line in the API server's audit log. */
const AFTER_REFUSAL = minutes(15);

interface Subject {
  cluster: ObjectRef;
  object: ObjectRef;
  key: string;
  /** Absent if its provider's Pod cannot be found. */
  origin?: LogOrigin;
}

interface LastRead {
  at: number;
  isForbidden: boolean;
  /** The time of the newest entry, and the objects whose errors are known up to then. */
  through?: number;
  keys: Set<string>;
  /** Some line has named the object that it is about. Without that, the lack of an error proves nothing. */
  namesObjects?: boolean;
}

const plain = ({ group, kind, namespace, name }: ObjectRef): ObjectRef => ({ group, kind, namespace, name });

/** For one management cluster. */
class LogPoller {
  /** By container. */
  private readonly lastReads = new Map<string, LastRead>();

  constructor(
    private readonly fleet: Fleet,
    private readonly cache: ObjectCache,
    private readonly readLog: NonNullable<Source["readLog"]>,
  ) {}

  /** Reads a few logs, one after another, starting with the one that has waited longest. */
  async poll(now: number): Promise<void> {
    if (this.cache.syncStatus.state !== "connected" || !this.fleet.diagnosis.hasDiagnosed(this.cache.name)) return;
    const subjects = await this.subjectsAt(now);
    const logs = new Map<string, LogReading>();
    for (const { key, origin } of subjects) {
      const known = this.cache.logs.get(key);
      if (!origin) logs.set(key, withProblem(known, "failed"));
      else if (known) logs.set(key, known);
    }

    const byContainer = groupById(subjects, ({ origin }) => JSON.stringify(origin?.container ?? ""));
    for (const id of this.lastReads.keys())
      if (!byContainer.has(id) && !this.isRefused(id, now)) this.lastReads.delete(id);
    const due = [...byContainer]
      .flatMap(([id, group]) => (group[0].origin ? [{ id, origin: group[0].origin, group }] : []))
      .sort((a, b) => (this.lastReads.get(a.id)?.at ?? 0) - (this.lastReads.get(b.id)?.at ?? 0));
    let reads = 0;
    for (const { id, origin, group } of due) {
      if (this.isRefused(id, now)) for (const { key } of group) logs.set(key, withProblem(logs.get(key), "forbidden"));
      else if (reads++ < LOGS_PER_ROUND) await this.read(id, origin, group, logs, now);
    }
    this.fleet.setLogs(this.cache, logs);
  }

  private isRefused(id: string, now: number): boolean {
    const last = this.lastReads.get(id);
    return !!last?.isForbidden && now - last.at < AFTER_REFUSAL;
  }

  private async subjectsAt(wallClock: number): Promise<Subject[]> {
    const { diagnosis } = this.fleet;
    const now = diagnosis.timeIn(this.cache.name, wallClock);
    const unwell = diagnosis
      .clusters()
      .filter(({ managementCluster, state }) => managementCluster === this.cache.name && state !== "healthy");
    const subjects: Subject[] = [];
    for (const { namespace, name } of unwell) {
      // In an outage the whole fleet is unwell, and requests must be served meanwhile.
      await setImmediate();
      const cluster = readCluster(new CacheReader(this.cache), namespace, name);
      if (cluster) subjects.push(...subjectsIn(cluster, now));
    }
    return subjects;
  }

  private async read(id: string, origin: LogOrigin, group: Subject[], logs: Map<string, LogReading>, now: number) {
    const last = this.lastReads.get(id);
    const since = group.every(({ key }) => last?.keys.has(key)) ? last?.through : undefined;
    const tail = await this.readLog(origin.container, { since });
    if (tail.state !== "read") {
      this.lastReads.set(id, { at: now, isForbidden: tail.state === "forbidden", keys: new Set() });
      for (const { key } of group) logs.set(key, withProblem(logs.get(key), tail.state));
      return;
    }
    const entries = readEntries(tail.text);
    const through = entries.at(-1)?.at ?? since;
    const namesObjects = last?.namesObjects || entries.some(({ fields }) => reconciledIn(fields));
    const keys = new Set(group.map(({ key }) => key));
    this.lastReads.set(id, { at: now, isForbidden: false, through, keys, namesObjects });
    const errorsOf = indexErrors(entries);
    const isUnsure = origin.isGuess || tail.isCut || !namesObjects;
    for (const { cluster, object, key } of group) {
      const { errors = [], since: readSince = entries[0]?.at } = logs.get(key) ?? {};
      const reading = { errors: addErrors(errors, errorsOf(cluster, object)), since: readSince };
      logs.set(key, isUnsure ? withProblem(reading, "unsure") : reading);
    }
  }
}

const withProblem = (known: LogReading | undefined, problem: LogReading["problem"]): LogReading => ({
  errors: [],
  ...known,
  problem,
});

function subjectsIn(cluster: Cluster, now: number): Subject[] {
  const waiting = silentWaitsOf(cluster).flatMap(({ resource, since }) => (now - since >= BRIEF_WAIT ? resource : []));
  return [...groupById(waiting, kindKey).values()].flatMap((resources) => {
    const found = logOriginFor(cluster, providerOfKind(cluster.reader, resources[0]));
    const origin = typeof found === "string" ? undefined : found;
    return resources.map((resource) => ({
      cluster: plain(cluster),
      object: plain(resource),
      key: resource.key,
      origin,
    }));
  });
}

export const pollersOf = (fleet: Fleet): { cache: ObjectCache; poller: LogPoller }[] =>
  fleet.caches.flatMap((cache) => {
    const source = fleet.sources.find(({ name }) => name === cache.name);
    return source?.readLog ? [{ cache, poller: new LogPoller(fleet, cache, source.readLog.bind(source)) }] : [];
  });

/** Call it before the fleet starts. Returns its own clean-up. */
export function pollLogs(fleet: Fleet, log: Pick<Logger, "warn">, onRead?: (cache: ObjectCache) => void): () => void {
  const scheduler = new Scheduler(fleet, log);
  for (const { cache, poller } of pollersOf(fleet)) {
    const poll = () => poller.poll(Date.now()).then(() => onRead?.(cache));
    cache.awaitsLogs = true;
    const pollNow = scheduler.repeat("Could not read the providers' logs", { every: INTERVAL }, poll);
    void fleet.until(() => fleet.diagnosis.hasDiagnosed(cache.name)).then(pollNow);
  }
  // A read in progress stores nothing, so nobody needs to wait for it.
  return () => void scheduler.stop();
}
