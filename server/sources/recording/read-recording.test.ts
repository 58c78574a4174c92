import { Readable } from "node:stream";
import { constants, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { naming } from "../dump/dump-error";
import { readRecording } from "./read-recording";
import { formatChange } from "./recording-format";

const AT = "2026-06-01T12:00:00Z";
const secret = (name) => ({ apiVersion: "v1", kind: "Secret", metadata: { name }, data: { key: "hunter2" } });
const line = (name, more = {}) => `${JSON.stringify({ at: AT, type: "ADDED", object: secret(name), ...more })}\n`;
const CLEAN = line("one") + line("twö") + line("three");

function* chunksOf(bytes, size) {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

async function readFrom(chunks) {
  const [changes, warnings] = [[], []];
  const options = { defaultName: "west", onWarning: (message) => warnings.push(message) };
  await naming("file", async () => {
    for await (const change of readRecording(Readable.from(chunks), options)) changes.push(change);
  });
  return { changes, warnings, names: changes.map(({ object }) => object?.metadata.name) };
}
const read = (content, chunkSize = 2 ** 16) => readFrom(chunksOf(Buffer.from(content), chunkSize));

test("trims each object, and names the management cluster where a line does not", async () => {
  const { changes } = await read(line("one") + line("two", { managementCluster: "east", type: "DELETED" }));
  const trimmed = (name) => ({ apiVersion: "v1", kind: "Secret", metadata: { name } });
  expect(changes).toEqual([
    { at: Date.parse(AT), type: "ADDED", managementCluster: "west", object: trimmed("one") },
    { at: Date.parse(AT), type: "DELETED", managementCluster: "east", object: trimmed("two") },
  ]);
});

test.each([
  ["a byte order mark", `\ufeff${CLEAN}`],
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["blank lines", `\n${CLEAN.replaceAll("\n", "\n \n")}`],
  ["a space before the time of day", CLEAN.replaceAll("01T12", "01 12")],
  ["no final newline", CLEAN.trimEnd()],
  ["gzip", gzipSync(CLEAN)],
  ["two gzip files joined", Buffer.concat([gzipSync(line("one")), gzipSync(line("twö") + line("three"))])],
  ["an API server's own bookmark", CLEAN + line("", { type: "BOOKMARK" })],
])("%s reads like the clean file, in chunks of any size", async (_, content) => {
  for (const size of [1, 7, 2 ** 16]) expect(await read(content, size)).toEqual(await read(CLEAN));
});

test("a sync status comes back as it was written", async () => {
  const problem = { cause: "unreachable", message: "connection refused", since: Date.parse(AT) };
  const syncStatus = { state: "lost", problem, kinds: [], seesAllCrds: false };
  const change = { at: Date.parse(AT), type: "BOOKMARK", managementCluster: "east", syncStatus };
  expect((await read(formatChange(change))).changes).toEqual([change]);
});

test("a last line that is cut off anywhere is a warning", async () => {
  const first = line("one", { type: "MODIFIED" });
  const bytes = Buffer.from(first + line("twö"));
  for (let end = first.length + 1; end < bytes.length - 1; end++)
    expect(await read(bytes.subarray(0, end))).toMatchObject({
      names: ["one"],
      warnings: ["cut off after line 1. All before the cut was read."],
    });
});

test("a cut within the first state is an error, because the rest would be taken for missing", async () => {
  await expect(read(CLEAN.slice(0, -5))).rejects.toThrow("cut off within its first state");
  const later = line("two", { at: "2026-06-01T12:01:00Z" });
  expect((await read(line("one") + later + later.slice(0, -5))).names).toEqual(["one", "two"]);
});

test("gzip that was flushed but never ended loses no line", async () => {
  const unended = gzipSync(CLEAN.replace("ADDED", "MODIFIED").repeat(1000), { finishFlush: constants.Z_SYNC_FLUSH });
  const { names, warnings } = await read(unended);
  expect([names.length, warnings]).toEqual([3000, ["cut off after line 3000. All before the cut was read."]]);
});

test("time that goes back is one warning", async () => {
  const { names, warnings } = await read((line("one") + line("two", { at: "2026-06-01T11:00:00Z" })).repeat(2));
  expect([names.length, warnings]).toEqual([4, ["line 2 is out of order by 1 h. The clock does not go back."]]);
});

const bookmarkLine = (apiVersion, status) =>
  line("", { type: "BOOKMARK", object: { apiVersion, kind: "SyncStatus", status } });

test.each([
  [`${line("two").slice(0, -5)}\n`, "not valid JSON"],
  ["[]\n", "not a JSON object"],
  [line("two", { at: "2026-06-01 12:00" }), 'expected "at" to be a time with its zone, such as 2026-06-01T12:00:00Z'],
  [line("two", { type: "ERROR" }), 'expected "type" to be ADDED, MODIFIED, DELETED or BOOKMARK'],
  [line(""), "the object needs an apiVersion, a kind and a metadata.name"],
  [bookmarkLine("refloat.io/v1", { state: "connected", kinds: [] }), "the SyncStatus is damaged at status.seesAllCrds"],
  [bookmarkLine("refloat.io/v2", {}), "a newer Refloat wrote this line. Upgrade this one."],
])("a damaged line is an error with its number, which does not quote it: %#", async (damaged, reason) => {
  await expect(read(`${line("one")}\n${damaged}`)).rejects.toHaveProperty("message", `file, line 3: ${reason}`);
});

test.each([
  ["nothing", "", /^file: empty\. Expected JSON Lines/],
  ["half a line", CLEAN.slice(0, 20), /^file: has no whole line/],
  ["a YAML dump", "apiVersion: v1\nkind: List\n", /^file, line 1: not a recording/],
  ["a JSON dump", JSON.stringify(secret("one")), /^file, line 1: not a recording/],
  ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le"), /^file, line 1: not UTF-8/],
  [
    "gzip with a wrong checksum",
    Buffer.concat([gzipSync(CLEAN).subarray(0, -8), Buffer.alloc(8)]),
    /gzip data is damaged/,
  ],
])("%s is refused", async (_, content, message) => {
  for (const size of [7, 2 ** 16]) await expect(read(content, size)).rejects.toThrow(message);
});

function* forever(chunk) {
  for (;;) yield chunk;
}

test("a line without end is refused at the limit", async () => {
  await expect(readFrom(forever(Buffer.alloc(2 ** 20, "x")))).rejects.toThrow(
    "file, line 1: longer than the limit of 64 MB a line",
  );
});

test.each([Buffer.from(CLEAN), gzipSync(CLEAN)])("reads on demand, and closes its input: %#", async (chunk) => {
  const input = Readable.from(forever(chunk));
  for await (const change of readRecording(input, { defaultName: "west", onWarning() {} })) {
    expect(change.object.metadata.name).toBe("one");
    break;
  }
  expect(input.destroyed).toBe(true);
});
