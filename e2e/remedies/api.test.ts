import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { runCli } from "../harness/cli";
import { startRefloat, type Refloat } from "../harness/refloat";
import { remediesAt } from "../harness/remedies";

let demo: Refloat;
beforeAll(async () => void (demo = await startRefloat(["--demo"])));
afterAll(() => demo.stop());

const PAUSE = { managementCluster: "eu-west", remedy: "pause", object: "Cluster/platform/core-1" };

test.each([
  ["a foreign Origin", 403, { origin: "https://example.com" }, PAUSE],
  ["another port's Origin", 403, { origin: "http://127.0.0.1:1" }, PAUSE],
  ["an opaque Origin", 403, { origin: "null" }, PAUSE],
  ["a form's media type", 415, { "content-type": "text/plain" }, PAUSE],
  ["a large body", 413, {}, { ...PAUSE, object: "x".repeat(2 ** 21) }],
  ["broken JSON", 400, {}, "{"],
  ["an unknown key", 400, {}, { ...PAUSE, force: true }],
])("both routes refuse %s", async (_, status, headers, body) => {
  for (const route of ["plans", "actions"]) {
    const response = await fetch(`${demo.url}/api/v1/${route}`, {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    expect([response.status, response.headers.get("content-type")]).toEqual([status, "application/problem+json"]);
  }
});

test("the export has the filtered records, one a line", async () => {
  const { plan, run, audit } = remediesAt(demo.url, "eu-west");
  const metadata = { namespace: "platform", name: "core-1" };
  const planned = await plan("pause", { apiVersion: "cluster.x-k8s.io/v1beta1", kind: "Cluster", metadata });
  await run(planned, { reason: "" });
  await run(planned, { reason: "two\nlines" });
  const exported = async (query) => {
    const text = await (await fetch(`${demo.url}/api/v1/actions/export${query}`)).text();
    return text
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
  };
  // The follow-up may add to a record between the two reads.
  await vi.waitFor(async () => expect(await exported("")).toEqual(await audit()), { timeout: 30_000 });
  expect(await exported("?result=written")).toMatchObject([{ reason: "two\nlines", inMemory: true }]);
});

test.each([
  [["plan", "mend", PAUSE.object], /remedy: expected one of clear-failure/],
  [["plan", "pause", "core-1"], /expected Kind\/namespace\/name/],
  [["plan", "pause", "Cluster/platform/absent"], /There is no Cluster\/platform\/absent in eu-west/],
  [["plan", "pause", PAUSE.object, "--on", "mars"], /no management cluster called mars/],
  [["serve", "--data-dir", import.meta.filename], /Cannot use the database/],
])("%j exits 2 and says why", async (args, message) => {
  expect(await runCli([...args, "--demo"])).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});
