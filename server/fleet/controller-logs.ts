import type { ControllerLog, ControllerLogQuery } from "@/lib/api/controller-log";
import { refusal } from "@/lib/api/problem";
import { count } from "@/lib/api/words";
import { readCluster } from "@/lib/capi/model/read-cluster";
import type { Diagnosis } from "@/lib/diagnosis/diagnosis";
import { timestamp } from "@/lib/kube/time";
import { readEntries } from "@/lib/logs/entries";
import { foldEntries } from "@/lib/logs/excerpt";
import { logOriginOf } from "@/lib/logs/responsible";
import { subjectsOf } from "@/lib/logs/subject";
import type { ImpersonatedUser } from "@/server/sources/impersonated-user";
import type { LogTail, Source } from "@/server/sources/source";

const MAX_READS_AT_ONCE = 4;
const MAX_LINES_SHOWN = 40;

export const noSuchFinding = (): Error => refusal(404, "Not found", "This cluster has no such open finding.");

const unavailable = (reason: string): ControllerLog => ({ state: "unavailable", reason });

/** Reads the log of the provider that a finding blames, and keeps what it says about one cluster. */
export class ControllerLogs {
  private readonly reading = new Map<string, Promise<LogTail>>();

  constructor(
    private readonly diagnosis: Diagnosis,
    private readonly sources: readonly Source[],
  ) {}

  async excerpt({ finding: findingId, ...id }: ControllerLogQuery, as?: ImpersonatedUser): Promise<ControllerLog> {
    const source = this.sources.find(({ name }) => name === id.managementCluster);
    const reader = this.diagnosis.reader(id.managementCluster);
    const cluster = reader && readCluster(reader, id.namespace, id.name);
    const finding = this.diagnosis.findingsOf(id).find((open) => open.id === findingId);
    if (!source || !cluster || !finding) throw noSuchFinding();
    const readLog = source.readLog?.bind(source);
    if (!readLog) return unavailable(`${source.mode === "demo" ? "The demo" : "A dump"} holds no logs.`);

    const origin = logOriginOf(this.diagnosis, cluster, finding);
    if (typeof origin === "string") return unavailable(origin);
    const { provider, container, isGuess } = origin;
    const tail = await this.share(JSON.stringify([source.name, container, as]), () => readLog(container, as));
    if (tail.state !== "read") {
      return unavailable(
        tail.state === "forbidden"
          ? `${as?.user ?? "Refloat"} may not read this log. It needs get on pods/log in ${container.namespace}.`
          : `The log of ${container.pod} could not be read: ${tail.message}`,
      );
    }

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
