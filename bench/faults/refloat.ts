// A real `refloat serve` with every patience shortened, its pager, and a recorder beside it.
import { spawn } from "node:child_process";
import { createWriteStream } from "node:fs";
import { open, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { startInbox } from "@/e2e/harness/inbox";
import { startRefloat } from "@/e2e/harness/refloat";
import type { Plan } from "@/lib/api/plans";
import { RULES } from "@/lib/rules";
import type { Page } from "./judge";

const BIN = "bin/refloat.js";
const [USUAL_PATIENCE, RESOLVE_AFTER] = [600_000, 300_000];

export async function startWatching(kubeconfig: string, folder: string, factor: number, ruleOff?: string) {
  const inbox = await startInbox();
  const patiences = new Map(RULES.toReversed().map(({ id, patience }) => [id as string, patience * factor]));
  const seconds = (time: number) => `${Math.round(time / 1000)}s`;
  const config = join(folder, "refloat.yaml");
  await writeFile(
    config,
    JSON.stringify({
      patience: Object.fromEntries([...patiences].map(([rule, time]) => [rule, seconds(time)])),
      rules: ruleOff ? { [ruleOff]: { enabled: false } } : {},
      alerts: { resolveAfter: seconds(RESOLVE_AFTER * factor), receivers: [{ type: "webhook", url: inbox.url }] },
    }),
  );
  const sources = ["--kubeconfig", kubeconfig, "--config", config];
  const refloat = await startRefloat([...sources, "--allow-writes"], { bin: BIN, cwd: "." });
  const recording = join(folder, "all.jsonl");
  const recorder = spawn(process.execPath, [BIN, "record", ...sources, "--to", recording], { stdio: "ignore" });
  process.once("exit", () => recorder.kill());

  async function ask<Answer>(path: string, body?: object): Promise<Answer> {
    const post = body && {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    };
    return (await (await fetch(`${refloat.url}/api/v1/${path}`, post)).json()) as Answer;
  }
  return {
    patienceOf: (rule: string) => patiences.get(rule) ?? 0,
    usualPatience: USUAL_PATIENCE * factor,
    longestPatience: Math.max(...patiences.values()),
    resolveAfter: RESOLVE_AFTER * factor,
    pagesOf: (name: string): Page[] =>
      inbox.received.flatMap(({ body }) => {
        const { sentAt, alerts = [] } = body as { sentAt: string; alerts?: Page[] };
        return alerts
          .filter((alert) => JSON.stringify(alert).includes(`/${name}`))
          .map((alert) => ({ ...alert, at: Date.parse(sentAt) }));
      }),
    stateOf: async (name: string) =>
      (await ask<{ clusters: { state: string }[] }>(`clusters?namespace=${name}`)).clusters[0]?.state,
    incidentsOf: async (name: string) =>
      (await ask<{ incidents: { severity: string }[] }>(`incidents?namespace=${name}`)).incidents.filter(
        ({ severity }) => severity !== "info",
      ).length,
    /** Gives the remedy's id if it was allowed and has run. */
    async tryRemedy(offer: object): Promise<string | undefined> {
      const { id, allowed, remedy, object, acknowledgements } = await ask<Plan>("plans", offer);
      if (!allowed) return undefined;
      const acknowledged = acknowledgements.map((it) => it.id);
      await ask("actions", { planId: id, reason: "A trial", confirm: object.split("/").at(-1), acknowledged });
      return remedy;
    },
    /** Leaves out the other trials' namespaces. */
    async saveRecordingOf(name: string) {
      const lines = Readable.from((await open(recording)).readLines());
      const own = lines.filter((line: string) => line.includes(name) || !line.includes('"namespace":"faults-'));
      await pipeline(
        own.map((line: string) => `${line}\n`),
        createGzip(),
        createWriteStream(join(folder, `${name}.jsonl.gz`)),
      );
    },
    stop: () => Promise.all([refloat.stop(), inbox.stop()]),
  };
}

export type Watcher = Awaited<ReturnType<typeof startWatching>>;
