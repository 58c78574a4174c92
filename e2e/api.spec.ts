import { createServer, type AddressInfo } from "node:net";
import { once } from "node:events";
import { clustersResult } from "@/lib/api/clusters";
import { findingsResult } from "@/lib/api/findings";
import { expect, test } from "./harness/browser-fixtures";

test("findings can be filtered", async ({ request }) => {
  const response = await request.get("/api/v1/findings?managementCluster=eu-west&cluster=retail/edge-1");
  expect(findingsResult.parse(await response.json())).toMatchObject({
    total: 1,
    findings: [{ rule: "stale-failure", object: "Cluster/retail/edge-1", severity: "warning", stale: false }],
  });
});

test("clusters come in pages", async ({ request }) => {
  const pages: string[][] = [];
  let cursor: string | undefined;
  do {
    const params = { search: "eu-west/retail/edge", sort: "name", limit: 2, ...(cursor && { cursor }) };
    const result = clustersResult.parse(await (await request.get("/api/v1/clusters", { params })).json());
    pages.push(result.clusters.map(({ name }) => name));
    cursor = result.nextCursor;
  } while (cursor);
  expect(pages).toEqual([["edge-1", "edge-2"], ["edge-3", "edge-4"], ["edge-5"]]);
});

const PROBLEMS: [method: string, path: string, status: number, detail: RegExp][] = [
  ["GET", "/api/v1/clusters?limit=0", 400, /^limit: /],
  ["GET", "/api/v1/clusters?state=green", 400, /^state: .*"stuck"/],
  ["GET", "/api/v1/clusters?state=stuck&state=paused", 400, /^state: /],
  ["GET", "/api/v1/clusters?cursor=nonsense", 400, /cursor/],
  ["GET", "/api/v1/findings?severty=critical", 400, /^severty: Unknown parameter$/],
  ["GET", "/api/v1/stream?view=triage", 400, /^view.0: Expected JSON$/],
  ["GET", `/api/v1/stream?${'view={"view":"fleet"}&'.repeat(13)}`, 400, /^view: .*12/],
  ["GET", "/api/v1/secrets", 404, /^There is no route \/api\/v1\/secrets\.$/],
  ["POST", "/api/v1/findings", 405, /^Use GET\.$/],
];

for (const [method, path, status, detail] of PROBLEMS) {
  test(`${method} ${path.slice(0, 50)} is a problem`, async ({ request }) => {
    const response = await request.fetch(path, { method });
    expect([response.status(), response.headers()["content-type"]]).toEqual([status, "application/problem+json"]);
    expect(await response.json()).toMatchObject({ status, detail: expect.stringMatching(detail) });
  });
}

test("a foreign Host is refused everywhere", async ({ request }) => {
  for (const path of ["/", "/api/v1/findings", "/api/v1/stream", "/icon.svg"]) {
    const response = await request.get(path, { headers: { host: "rebound.test" } });
    expect(await response.json()).toMatchObject({ status: 403, title: "Foreign host" });
  }
  expect((await request.get("/healthz", { headers: { host: "localhost:8080" } })).status()).toBe(200);
});

test("the stream starts with the fleet and triage, beats, and ends with the server", async ({ serve }) => {
  const refloat = await serve(["--demo"]);
  const response = await fetch(`${refloat.url}/api/v1/stream`);
  let text = "";
  let stopped: Promise<number | null> | undefined;
  for await (const chunk of response.body!.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (text.includes("event: heartbeat")) stopped ??= refloat.stop();
  }
  const [first, second] = [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data!));
  expect(first).toMatchObject({
    sequence: 1,
    views: [{ request: { view: "fleet" } }, { request: { view: "triage" } }],
  });
  expect(second).toMatchObject({ sequence: 2 });
  expect(await stopped).toBe(0);
});

test("a port that is taken is named", async ({ serve }) => {
  const squatter = createServer().listen(0, "127.0.0.1");
  await once(squatter, "listening");
  const { port } = squatter.address() as AddressInfo;
  await expect(serve(["--demo"], { port })).rejects.toThrow(
    `ended with 2: refloat: Port ${port} on 127.0.0.1 is already in use. Choose another with --port.`,
  );
  squatter.close();
});
