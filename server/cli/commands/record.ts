import { existsSync } from "node:fs";
import { mkdir, open, rm, type FileHandle } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { constants, createGzip } from "node:zlib";
import { quote } from "shlex";
import { count, listNames } from "@/lib/api/words";
import type { RecordedChange } from "@/lib/diagnosis/replay";
import { days, parseDuration } from "@/lib/kube/time";
import { loadConfig } from "@/server/cli/config/load-config";
import { createLog } from "@/server/cli/log";
import { openSources } from "@/server/cli/open-sources";
import type { SourceOptions } from "@/server/cli/options";
import { createProgress, printable } from "@/server/cli/terminal";
import { Fleet } from "@/server/fleet/fleet";
import { pollLogs } from "@/server/fleet/log-poller";
import { DumpError, naming } from "@/server/sources/dump/dump-error";
import { Recorder, type SourceState } from "@/server/sources/recording/recorder";
import { formatChange } from "@/server/sources/recording/recording-format";

const CHARACTERS_PER_WRITE = 2 ** 18;

/** Creates the file of a recording, which only its owner may read. */
const createRecordingFile = (path: string): Promise<FileHandle> =>
  naming(path, async () => {
    if (existsSync(path)) throw new DumpError("already exists. Name a new file: a recording never replaces another.");
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    return open(path, "wx", 0o600);
  });

/** Writes each batch through to the file as it comes, so that a killed recorder leaves it readable. Counts the lines. */
async function writeRecording(
  file: FileHandle,
  batches: AsyncIterable<RecordedChange[]>,
  { gzip }: { gzip: boolean },
): Promise<number> {
  let lines = 0;
  async function* chunks(): AsyncIterable<string> {
    for await (const batch of batches) {
      let text = "";
      for (const change of batch) {
        text += `${formatChange(change)}\n`;
        if (text.length < CHARACTERS_PER_WRITE) continue;
        yield text;
        text = "";
      }
      if (text !== "") yield text;
      lines += batch.length;
    }
  }
  const output = file.createWriteStream({ flush: true });
  await (gzip ? pipeline(chunks, createGzip({ flush: constants.Z_SYNC_FLUSH }), output) : pipeline(chunks, output));
  return lines;
}

interface RecordOptions extends SourceOptions {
  to: string;
  for?: string;
}

// The most that a timer can hold.
const MAX_DAYS = 24;

function parseLength(text: string): number {
  const length = parseDuration(text);
  if (length !== undefined && length <= days(MAX_DAYS)) return length;
  throw new Error(`--for: expected a duration such as 90s or 2h, of at most ${MAX_DAYS}d`);
}

function describeState({ source, objects, syncStatus }: SourceState): string {
  const failed = new Set(syncStatus.kinds.filter(({ state }) => state === "failed").map(({ kind }) => kind));
  const problem = syncStatus.problem?.message ?? (failed.size > 0 && `cannot read ${listNames([...failed])}`);
  return `${source.name}: ${count(objects.size, "object")}${problem ? `; ${problem}` : ""}`;
}

const print = (...lines: string[]) => process.stdout.write(`${printable(lines.join("\n"))}\n`);

export async function record(options: RecordOptions): Promise<void> {
  const { to: path } = options;
  if (path === "-") throw new Error("--to: expected a file. A recording is not written to standard output.");
  const length = options.for === undefined ? undefined : parseLength(options.for);
  const progress = createProgress();
  const opened = await openSources(options, await loadConfig(options.config), progress).finally(() => progress.clear());
  const sources = opened.map(({ source }) => source);
  const file = await createRecordingFile(path);

  let timer: NodeJS.Timeout | undefined;
  const stop = () => recorder.stop();
  const recorder = new Recorder(sources, () => {
    progress.clear();
    print(...recorder.states.map(describeState), "");
    const stopAfter = recorder.isLive ? length : 0;
    if (stopAfter !== undefined) timer = setTimeout(stop, stopAfter);
    if (recorder.isLive) print(`Recording${options.for ? ` for ${options.for}` : ""}. Stop with Ctrl-C.`);
  });
  process.once("SIGINT", stop).once("SIGTERM", stop);
  // Only a diagnosis knows which objects wait without saying why, and so whose logs to read.
  const fleet = new Fleet(sources);
  const stopPolling = pollLogs(fleet, createLog(), (cache) => recorder.setLogs(cache.name, cache.logs));
  const mirrorOf = recorder.isLive ? (name: string) => fleet.sinkFor(name) : undefined;
  progress.show(`Reading ${listNames(sources.map(({ name }) => name))}`);

  const write = () => writeRecording(file, recorder.start(mirrorOf), { gzip: /\.gz$/i.test(path) });
  const lines = await naming(path, write).finally(() => {
    clearTimeout(timer);
    progress.clear();
    stopPolling();
    stop();
    fleet.stop();
  });
  if (lines === 0) {
    await rm(path);
    throw new Error("Stopped before the management clusters had been read. Nothing was written.");
  }
  print(
    `Wrote ${count(lines, "line")}. Replay them with: refloat replay ${quote(path)}`,
    "They hold no Secret data, but they do hold names, addresses and messages. Read them before you share them.",
  );
}
