import type { ControllerLog, ControllerLogQuery, CrashLog, CrashLogQuery } from "@/lib/api/controller-log";
import { refusal } from "@/lib/api/problem";
import { count } from "@/lib/api/words";
import { readCluster } from "@/lib/capi/model/read-cluster";
import { optionalTimestamp, timestamp } from "@/lib/kube/time";
import { readEntries } from "@/lib/logs/entries";
import { subjectsOf } from "@/lib/logs/errors";
import { foldEntries, lastWordsIn } from "@/lib/logs/excerpt";
import { crashOriginOf, logOriginOf } from "@/lib/logs/responsible";
import type { Fleet } from "@/server/fleet/fleet";
import type { Container, ImpersonatedUser, LogOptions, LogTail, Source } from "@/server/sources/source";

const MAX_READS_AT_ONCE = 4;
const MAX_LINES_SHOWN = 40;
const LAST_LINES = 200;

export const noSuchFinding = (): Error => refusal(404, "Not found", "There is no such finding, open or pending.");

const unavailable = (reason: string) => ({ state: "unavailable", reason }) as const;

const holdsNoLogs = ({ mode }: Source) => unavailable(`${mode === "demo" ? "The demo" : "A dump"} holds no logs.`);

/** Reads the log of the provider that a finding blames, when someone asks for it. */
export class ControllerLogs {
  private readonly reading = new Map<string, Promise<LogTail>>();

  constructor(private readonly fleet: Fleet) {}

  /** What the log says about one cluster. */
  async excerpt({ finding: findingId, ...id }: ControllerLogQuery, as?: ImpersonatedUser): Promise<ControllerLog> {
    const { diagnosis } = this.fleet;
    const source = this.fleet.sourceNamed(id.managementCluster);
    const reader = diagnosis.reader(id.managementCluster);
    const cluster = reader && readCluster(reader, id.namespace, id.name);
    const finding = [...diagnosis.findingsOf(id), ...diagnosis.pendingOf(id)].find((it) => it.id === findingId);
    if (!source || !cluster || !finding) throw noSuchFinding();
    if (!source.readLog) return holdsNoLogs(source);

    const origin = logOriginOf(diagnosis, cluster, finding);
    if (typeof origin === "string") return unavailable(origin);
    const { provider, container, isGuess } = origin;
    const tail = await this.read(source, container, { as });
    if (tail.state !== "read") return tail;

    const entries = readEntries(tail.text);
    const lines = foldEntries(entries, subjectsOf(cluster, cluster.resources));
    const left = lines.length - MAX_LINES_SHOWN;
    const caveats = [
      isGuess && "Nothing shows which of its Pods leads, so this may be one on standby.",
      tail.isCut && "The newest lines are missing, because the log is too large.",
      entries.length === 0 && tail.text !== "" && "The log is in a format that Refloat cannot read.",
      left > 0 && `${count(left, "more line is", "more lines are")} not shown.`,
    ];
    return {
      state: "read",
      provider,
      pod: container.pod,
      since: entries[0] && timestamp(entries[0].at),
      lines: lines.slice(0, MAX_LINES_SHOWN),
      caveats: caveats.filter((caveat) => caveat !== false),
    };
  }

  /** The end of the run that crashed. It is not narrowed to a cluster. */
  async lastWords({ managementCluster, finding: id }: CrashLogQuery, as?: ImpersonatedUser): Promise<CrashLog> {
    const { diagnosis } = this.fleet;
    const source = this.fleet.sourceNamed(managementCluster);
    const reader = diagnosis.reader(managementCluster);
    const finding = [...diagnosis.findings(), ...diagnosis.pending()].find((it) => it.id === id);
    if (!source || !reader || finding?.managementCluster !== managementCluster) throw noSuchFinding();

    const origin = crashOriginOf(reader, finding);
    if (!origin) return unavailable("No Pod in this finding has crashed.");
    const { pod, crash } = origin;
    const container = { namespace: pod.namespace, pod: pod.name, name: crash.container };
    const tail = await this.read(source, container, { as, previous: crash.isPrevious, lines: LAST_LINES });
    if (tail.state !== "read") return tail;
    return {
      state: "read",
      pod: pod.name,
      container: crash.container,
      reason: crash.reason,
      endedAt: optionalTimestamp(crash.at),
      lines: lastWordsIn(tail.text),
    };
  }

  private async read(source: Source, container: Container, options: LogOptions) {
    const readLog = source.readLog?.bind(source);
    if (!readLog) return holdsNoLogs(source);
    const tail = await this.share(JSON.stringify([source.name, container, options]), () => readLog(container, options));
    if (tail.state === "read") return tail;
    return unavailable(
      tail.state === "forbidden"
        ? `${options.as?.user ?? "Refloat"} may not read this log. It needs get on pods/log in ${container.namespace}.`
        : `The log of ${container.pod} could not be read: ${tail.message}`,
    );
  }

  /** Those who ask for one log at the same time share one read. */
  private share(key: string, read: () => Promise<LogTail>): Promise<LogTail> {
    const running = this.reading.get(key);
    if (running) return running;
    if (this.reading.size >= MAX_READS_AT_ONCE)
      throw refusal(429, "Too many requests", "Other logs are being read. Try again in a moment.");
    const started = read().finally(() => this.reading.delete(key));
    this.reading.set(key, started);
    return started;
  }
}
