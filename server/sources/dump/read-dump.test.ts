import { mkdir, mkdtemp, rm, symlink, truncate, utimes, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { flagAt, numberAt } from "@/lib/kube/fields";
import { MAX_ALIASES } from "./parse-yaml";
import { readDump } from "./read-dump";
import { MAX_FILE_BYTES } from "./read-text";

const apiVersion = "cluster.x-k8s.io/v1beta1";
const cluster = (name: string, resourceVersion?: string, paused = true) => ({
  apiVersion,
  kind: "Cluster",
  metadata: { name, namespace: "team", resourceVersion, creationTimestamp: "2026-03-02T09:00:00Z" },
  spec: { paused },
});
const yamlOf = (name: string) => `apiVersion: ${apiVersion}
kind: Cluster
metadata:
  name: ${name}
  namespace: team
  creationTimestamp: 2026-03-02T09:00:00Z
spec:
  paused: true
`;
const json = (value: unknown) => JSON.stringify(value, null, 2);
const asItem = (yaml: string) => `- ${yaml.trimEnd().replaceAll("\n", "\n  ")}\n`;

const BOTH = [cluster("a"), cluster("b")];
const CLEAN = `${yamlOf("a")}---\n${yamlOf("b")}`;

let folder: string;
beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), "refloat-dump-"));
});
afterEach(async () => {
  vi.restoreAllMocks();
  await rm(folder, { recursive: true });
});

async function write(name: string, content: string | Buffer): Promise<string> {
  const path = join(folder, name);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content);
  return path;
}

const feedStdin = (chunks: Buffer[]) =>
  vi.spyOn(process, "stdin", "get").mockReturnValue(Readable.from(chunks) as typeof process.stdin);

describe("reads like a clean dump", () => {
  it.each(
    Object.entries({
      "clean.yaml": CLEAN,
      "crlf-and-bom.yaml": `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`,
      "comments-and-empty-documents.yaml": `# taken by hand\n---\n---\n${CLEAN}---\n# the end\n`,
      "list.yaml": `apiVersion: v1\nitems:\n${asItem(yamlOf("b"))}${asItem(yamlOf("a"))}kind: List\n`,
      "empty-list.yaml": `${CLEAN}---\napiVersion: v1\nitems: null\nkind: List\nmetadata: {}\n`,
      "other-documents.yaml": `${CLEAN}---\nreplicas: 3\n---\nhello\n---\napiVersion: v1\nkind: Config\nusers: []\n`,
      "yes.yaml": CLEAN.replaceAll("true", "yes"),
      "merge.yaml": `- &a ${JSON.stringify(cluster("a"))}\n- <<: *a\n  metadata: ${JSON.stringify(cluster("b").metadata)}`,
      "json-documents.yaml": BOTH.map((object) => JSON.stringify(object)).join("\n---\n"),
      "list.json": `\uFEFF${json({ apiVersion: "v1", kind: "List", items: BOTH })}`,
      "array.json": json(BOTH),
      "one-after-another.json": BOTH.map(json).join("\r\n"),
      "typed-list.json": json({
        apiVersion,
        kind: "ClusterList",
        items: BOTH.map(({ metadata, spec }) => ({ metadata, spec })),
      }),
      "no-extension": CLEAN,
      "powershell.yaml": Buffer.from(`\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`, "utf16le"),
      "big-endian.json": Buffer.from(`\uFEFF${json(BOTH)}`, "utf16le").swap16(),
      "latin-1-comment.yaml": Buffer.from(`# café\n${CLEAN}`, "latin1"),
      "packed.yaml.gz": gzipSync(CLEAN),
      "packed-without-saying.json": gzipSync(json(BOTH)),
    }),
  )("%s", async (name, content) => {
    expect((await readDump(await write(name, content))).objects).toEqual(BOTH);
  });

  it("standard input, dated now", async () => {
    const before = Date.now();
    feedStdin([Buffer.from(CLEAN.slice(0, 50)), Buffer.from(CLEAN.slice(50))]);
    const { objects, modifiedAt } = await readDump("-");
    expect(objects).toEqual(BOTH);
    expect(modifiedAt).toBeGreaterThanOrEqual(before);
  });

  it("a folder as clusterctl writes it, dated by its newest file", async () => {
    const files = [await write("a.yaml", JSON.stringify(cluster("a"))), await write("deep/er/b.YML", yamlOf("b"))];
    await Promise.all(files.map((file, index) => utimes(file, 0, 2000 - 1000 * index)));
    await Promise.all([write(".git/c.yaml", yamlOf("c")), write(".d.yaml", yamlOf("d")), write("notes.txt", "{")]);
    await symlink(folder, join(folder, "deep/loop"));

    const progress: string[] = [];
    expect(await readDump(folder, (file) => progress.push(file))).toEqual({
      objects: BOTH,
      modifiedAt: 2_000_000,
      captures: [],
      skipped: [{ file: join(folder, "notes.txt"), reason: expect.stringContaining("its name does not end in") }],
    });
    expect(progress).toEqual(files);
  });

  it("a folder with strays, which are named and do not date it", async () => {
    const files = [await write("a.yaml", yamlOf("a")), await write("b.yaml.gz", gzipSync(yamlOf("b")))];
    await Promise.all(files.map((file) => utimes(file, 0, 1000)));
    const strays = [
      await write(
        "chart.yaml",
        `apiVersion: ${apiVersion}\nkind: Cluster\nmetadata:\n  name: {{ template "name" . }}\n`,
      ),
      await write("tsconfig.json", "{ // not JSON\n}"),
      await write("values.yaml", "replicas: 3\n"),
    ];
    expect(await readDump(folder)).toMatchObject({
      objects: BOTH,
      modifiedAt: 1_000_000,
      skipped: strays.map((file) => ({ file, reason: "it holds no Kubernetes object" })),
    });
  });
});

it("reads a number or a boolean in quotes as its value", async () => {
  const [object] = (await readDump(await write("a.yaml", `${yamlOf("a").replace("true", '"true"')}  replicas: "3"`)))
    .objects;
  expect([numberAt(object, "spec.replicas"), flagAt(object, "spec.paused")]).toEqual([3, true]);
});

it("trims, so that no Secret data is kept", async () => {
  const file = await write("s.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\ndata: {key: aHVudGVyMg==}");
  expect((await readDump(file)).objects).toEqual([{ apiVersion: "v1", kind: "Secret", metadata: { name: "s" } }]);
});

it.each([
  { copies: [cluster("a", "9", true), cluster("a", "10", false)], kept: cluster("a", "10", false) },
  { copies: [cluster("a", undefined, true), cluster("a", "1", false)], kept: cluster("a", "1", false) },
  { copies: [cluster("a", "7", true), cluster("a", "7", false)], kept: cluster("a", "7", true) },
])("keeps the same copy of an object in either order (%#)", async ({ copies, kept }) => {
  for (const order of [copies, copies.toReversed()]) {
    expect((await readDump(await write("twice.json", json(order)))).objects).toEqual([kept]);
  }
});

describe("refuses", () => {
  const laughs = Array.from({ length: 12 }, (_, n) => `l${n + 1}: &l${n + 1} [${`*l${n},`.repeat(9)}]\n`).join("");
  const NOTHING = ': no Kubernetes objects found. Expected YAML or JSON, as from "kubectl get -o yaml".';
  const PROMPT = "a shell prompt or command was pasted with its output. Delete this line.";
  const USE_YAML = ', which leaves out fields. Use "kubectl get -o yaml".';
  const TOO_LARGE = ": larger than the limit of 256 MB a file. Split it into a folder of smaller files.";

  it.each<[string, string | Buffer, string]>([
    ["indent.yaml", `${yamlOf("a")}   odd: 1\n`, ", line 9: not valid YAML: bad indentation of a mapping entry"],
    [
      "joined.yaml",
      yamlOf("a") + yamlOf("b"),
      ', line 9: a second output was appended to the first. Put a line "---" before this one.',
    ],
    ["twice.yaml", `${yamlOf("a")}spec: {}\n`, ", line 9: not valid YAML: duplicated mapping key"],
    ["prompt.yaml", `$ kubectl get clusters -o yaml\n${CLEAN}`, `, line 1: ${PROMPT}`],
    ["bash.yaml", `${yamlOf("a")}me@box:~/work$\n`, `, line 9: ${PROMPT}`],
    ["windows.yaml", `\nPS C:\\> k get cl -o yaml\n${CLEAN}`, `, line 2: ${PROMPT}`],
    ["prompt.json", `% kubectl get clusters -o json\n${json(BOTH)}`, `, line 1: ${PROMPT}`],
    [
      "stderr.yaml",
      `W0612 10:15:01.123456 1 warnings.go:70] deprecated\n${CLEAN}`,
      ", line 1: a message from kubectl was saved with its output. Delete this line.",
    ],
    ["fence.yaml", `\`\`\`yaml\n${CLEAN}\`\`\`\n`, ", line 1: a Markdown fence was pasted too. Delete this line."],
    [
      "chat.yaml",
      CLEAN.replace("apiVersion: ", "apiVersion:\u00a0"),
      ", line 1: a no-break space, as a web page or a chat adds, stands where a space must.",
    ],
    ["cut.yaml.gz", gzipSync(CLEAN).subarray(0, -20), ": the gzip data is damaged: unexpected end of file"],
    ["word.json", '{\n  "paused": tru\n}', ", line 2: not valid JSON: invalid symbol"],
    ["second.json", '{"a": 1}\n{"b": 2}\n{"c" 3}', ", line 3: not valid JSON: colon expected"],
    ["cut.json", '{\n  "items": [\n    {"a": 1}', ", line 3: not valid JSON: close bracket expected"],
    [
      "cut.yaml",
      `apiVersion: v1\nitems:\n${asItem(yamlOf("a"))}`,
      ", line 1: this List has no kind. Was the file cut short?",
    ],
    ["name.yaml", `${yamlOf("a")}---\n# b\n${yamlOf("")}`, ", line 11: document 2 (Cluster) has no metadata.name"],
    ["kind.yaml", yamlOf("a").replace("kind: Cluster\n", ""), ", line 1: document 1 has no kind"],
    ["name.json", json([cluster("a"), cluster("")]), ": item 2 (Cluster) has no metadata.name"],
    ["empty.json", "", NOTHING],
    ["table.yaml", "NAME   PHASE\nprod   Provisioned\n", `, line 1: this is a table${USE_YAML}`],
    ...["", "Status:\n  Message:  failed: no quota\n"].map((more): [string, string, string] => [
      "describe.txt",
      `Name:         prod\nNamespace:    team\nLabels:       <none>\nKind:         Cluster\n${more}`,
      `, line 1: this is the output of "kubectl describe"${USE_YAML}`,
    ]),
    ["replicas.yaml", `${CLEAN}  replicas: three\n`, ", line 10: Cluster b: expected spec.replicas to be a number"],
    [
      "version.yaml",
      `${yamlOf("a")}  topology: {version: 1.30}\n`,
      ", line 1: Cluster a: expected spec.topology.version to be a version such as v1.33.1",
    ],
    [
      "no-mark.yaml",
      Buffer.from(CLEAN, "utf16le"),
      ": not text. If it is an archive, unpack it. Else save it again as UTF-8.",
    ],
    ["circle.yaml", "a: &a\n  b: *a\nc: 1", ", line 2: circular YAML alias: it refers to a value that contains it"],
    ["laughs.yaml", `l0: &l0 ha\n${laughs}`, ", line 8: YAML aliases expand to more than the limit of 32 MB a file"],
    [
      "aliases.yaml",
      `- &a 1\n${"- *a\n".repeat(MAX_ALIASES + 1)}`,
      ", line 100002: more than the limit of 100,000 YAML aliases a file",
    ],
  ])("%s", async (name, content, message) => {
    const file = await write(name, content);
    await expect(readDump(file)).rejects.toHaveProperty("message", file + message);
  });

  it("a missing path, and a folder with nothing to read", async () => {
    await expect(readDump(join(folder, "gone"))).rejects.toThrow(`${folder}/gone: no such file or directory`);
    await expect(readDump(folder)).rejects.toThrow(folder + NOTHING);
  });

  it("a damaged dump in a folder, even one with a template in it", async () => {
    await write("a.yaml", yamlOf("a"));
    const file = await write("b.yaml", `${yamlOf("b")}  host: "{{ .Release.Name }}"\n  cut: "sho`);
    await expect(readDump(folder)).rejects.toThrow(`${file}, line 11: not valid YAML`);
  });

  it("too much once it is unpacked", async () => {
    const file = await write("bomb.yaml.gz", Buffer.concat(Array(257).fill(gzipSync(Buffer.alloc(2 ** 20, " ")))));
    await expect(readDump(file)).rejects.toThrow(`${file}: unpacked, larger than the limit of 256 MB`);
  });

  it("too much, from a file or from standard input", async () => {
    const file = await write("huge.json", "");
    await truncate(file, MAX_FILE_BYTES + 1);
    await expect(readDump(file)).rejects.toThrow(file + TOO_LARGE);
    feedStdin(Array<Buffer>(257).fill(Buffer.alloc(2 ** 20)));
    await expect(readDump("-")).rejects.toThrow(`standard input${TOO_LARGE}`);
  });
});
