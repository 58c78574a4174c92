import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { OPERATIONS } from "@/server/api/operations";
import { startSso } from "../harness/sso";
import { rawGet, Visitor } from "../harness/visitor";

const APP = join(import.meta.dirname, "../../app");

/** All that answers an anonymous caller, unless `auth.public` adds to it. */
const OPEN = ["/auth/callback", "/auth/sign-out", "/auth/start", "/healthz", "/readyz", "/sign-in"];
/** These need a sign-in, but no binding. */
const needsNoBinding = (path) => /^\/(whoami|api\/v1\/whoami|status(\/.*)?)$/.test(path);

const ENTRIES = readdirSync(APP, { recursive: true, encoding: "utf8" })
  .filter((file) => /(^|\/)(page|route)\.[jt]sx?$/.test(file))
  .map((file) => ({
    source: readFileSync(join(APP, file), "utf8"),
    isPage: /page\.\w+$/.test(file),
    path: `/${file}`.replace(/\/\(.+?\)|\/[^/]+$/g, "").replace(/\[+[^\]]+\]+/g, "x") || "/",
  }));
const ROUTES = [...new Set(Object.values(OPERATIONS).map(({ route }) => route.split(" ")[1]))].map((path) => ({
  path,
}));
const PRIVATE = [...ENTRIES, ...ROUTES].filter(({ path }) => !OPEN.includes(path));
const FLEET_WORDS = /eu-west|core-1|orchard/;

let sso, outsider, viewer;
beforeAll(async () => {
  sso = await startSso();
  outsider = await new Visitor(sso.url).signIn("otto");
  viewer = await new Visitor(sso.url).signIn("vera");
});
afterAll(() => sso.stop());

test("the file tree and the table have every open path, and the private ones", () => {
  const paths = [...ENTRIES, ...ROUTES].map(({ path }) => path);
  expect(paths).toEqual(expect.arrayContaining([...OPEN, "/", "/clusters/x/x/x", "/api/v1/stream", "/api/x"]));
});

test.each(ENTRIES)("$path exports nothing that bypasses the wrapper", ({ source, isPage }) => {
  expect(source).toContain('_server/access";');
  const wrapped = isPage ? /^export default (page|(signedIn|open)Page)\(/ : /^export \{ (answer as [A-Z]+,? )+\};$/;
  const exported = source.match(/^export (?!const (metadata|viewport)\b).*/gm);
  expect(exported).toEqual([expect.stringMatching(wrapped)]);
});

test.each(PRIVATE.filter(({ isPage }) => !isPage))("the route $path refuses outsiders", async ({ path }) => {
  for (const method of ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"]) {
    expect((await new Visitor(sso.url).get(path, { method })).status).toBe(401);
    if (!needsNoBinding(path)) expect((await outsider.get(path, { method })).status).toBe(403);
  }
});

test.each(PRIVATE.filter(({ isPage }) => isPage))("the page $path turns outsiders away", async ({ path }) => {
  const anonymous = new Visitor(sso.url);
  expect(await anonymous.follow(path)).toBe(`${sso.url}/sign-in?returnTo=${encodeURIComponent(path)}`);
  if (!needsNoBinding(path)) expect(await outsider.follow(path)).toBe(`${sso.url}/whoami`);
  for (const visitor of [anonymous, outsider]) {
    expect(await (await visitor.get(path)).text()).not.toMatch(FLEET_WORDS);
    expect(await (await visitor.get(`${path}?_rsc`, { headers: { rsc: "1" } })).text()).not.toMatch(FLEET_WORDS);
  }
});

test.each([...OPEN, "/no-such-page"])("%s tells an anonymous caller nothing about the fleet", async (path) => {
  const response = await new Visitor(sso.url).get(path);
  expect(response.status).toBeLessThan(500);
  expect(await response.text()).not.toMatch(FLEET_WORDS);
});

test.each([
  "/healthz/../api/v1/clusters",
  "/healthz/%2e%2e/api/v1/clusters",
  "/healthz/..%2fapi/v1/clusters",
  "/healthz\\..\\api\\v1\\clusters",
  "/healthz;/../api/v1/clusters",
  "/status/../clusters",
  "/_next/static/../../api/v1/clusters",
  "//api/v1/clusters",
  "/api/v1/clusters?/healthz",
  "/api/v1/%63lusters",
])("%s leads to nothing private", async (path) => {
  const { status, body } = await rawGet(sso.port, path);
  expect([307, 308, 400, 401, 404]).toContain(status);
  expect(body).not.toMatch(FLEET_WORDS);
});

test.each(["/clusters/a/b/%zz", "/clusters/%ff/b/c", "/status/%", "/api/v1/%zz"])(
  "%s is no server error",
  async (path) => {
    expect(await viewer.json(path)).toMatchObject({ status: 400, title: "Invalid path" });
    const page = await viewer.get(path, { headers: { accept: "text/html" } });
    expect([page.status, await page.text()]).toEqual([404, expect.stringContaining("There is no such page")]);
  },
);

test("only the probes answer under another Host", async () => {
  const statusOf = async (path) => (await rawGet(sso.port, path, { host: "localhost" })).status;
  const paths = ["/healthz", "/readyz", "/sign-in", "/healthz/../sign-in"];
  expect(await Promise.all(paths.map(statusOf))).toEqual([200, 200, 403, 403]);
});

test("a write from another origin is refused, and so is a sign-out", async () => {
  const plan = { managementCluster: "eu-west", remedy: "pause", object: "Cluster/platform/core-1" };
  for (const origin of ["https://example.com", "null", sso.url.replace("http:", "https:")]) {
    for (const path of ["/api/v1/plans", "/auth/sign-out"])
      expect(await (await viewer.post(path, plan, { origin })).json()).toMatchObject({ title: "Foreign origin" });
  }
  expect((await viewer.post("/api/v1/plans", plan, { origin: sso.url })).status).toBe(200);
});

test("a page cannot be framed or cached, and each of its scripts has a new nonce", async () => {
  const nonces = new Set();
  for (const response of [await viewer.get("/"), await viewer.get("/")]) {
    const policy = response.headers.get("content-security-policy");
    const [, nonce] = /script-src 'nonce-([^']+)'/.exec(policy);
    nonces.add(nonce);
    expect(policy).toContain("frame-ancestors 'none'");
    expect(policy).not.toContain("unsafe");
    expect(response.headers.get("cache-control")).toContain("no-store");
    expect((await response.text()).match(/<script[^>]*>/g).filter((tag) => !tag.includes(nonce))).toEqual([]);
  }
  expect(nonces.size).toBe(2);
});

describe("a viewer", () => {
  const reason = "Because";
  const expiresAt = new Date(Date.now() + 3_600_000).toISOString();
  const RIGHT = { role: "operator", managementClusters: ["*"], namespaces: ["*"] };

  /** By path: the status, and a body that names what an operator has made and could change. */
  const VIEWER_WRITES = {
    "/api/v1/actions": [404, ({ plan }) => ({ planId: plan.id, reason })],
    "/api/v1/actions/group": [404, ({ plan }) => ({ plans: [{ planId: plan.id }], reason })],
    "/api/v1/actions/group/stop": [404, ({ plan }) => ({ id: plan.id })],
    "/api/v1/incidents/updates": [403, ({ incident }) => ({ ids: [incident.id], type: "take" })],
    "/api/v1/maintenance-windows": [403, () => ({ labelSelector: "", endsAt: expiresAt, reason })],
    "/api/v1/maintenance-windows/end": [403, ({ window }) => ({ id: window.id })],
    "/api/v1/silences": [403, ({ finding }) => ({ findingId: finding.id, reason, expiresAt })],
    "/api/v1/silences/group": [403, ({ finding }) => ({ findings: [{ findingId: finding.id }], reason, expiresAt })],
    "/api/v1/silences/lift": [403, ({ silence }) => ({ id: silence.id })],
    "/api/v1/tokens": [403, () => ({ ...RIGHT, name: "wider", expiresAt })],
    "/api/v1/tokens/revoke": [404, ({ token }) => ({ id: token.id })],
  };
  /** These change nothing of the fleet's or of anyone else's. */
  const HARMLESS = ["/api/v1/plans", "/auth/sign-out", "/mcp"];

  let made;
  beforeAll(async () => {
    const operator = await new Visitor(sso.url).signIn("petra");
    const [finding, other] = (await operator.json("/api/v1/findings")).findings;
    const pause = { managementCluster: "eu-west", remedy: "pause", object: "Cluster/platform/core-1" };
    made = {
      finding,
      incident: (await operator.json("/api/v1/incidents")).incidents[0],
      plan: await operator.json("/api/v1/plans", pause),
      silence: await operator.json("/api/v1/silences", { findingId: other.id, reason, expiresAt }),
      window: await operator.json("/api/v1/maintenance-windows", { labelSelector: "a=b", endsAt: expiresAt, reason }),
      token: await operator.json("/api/v1/tokens", { ...RIGHT, name: "own", expiresAt }),
    };
  });

  test("is tried on every POST", () => {
    const posts = Object.values(OPERATIONS).flatMap(({ route }) => /^POST (.*)/.exec(route)?.[1] ?? []);
    expect([...Object.keys(VIEWER_WRITES), ...HARMLESS].sort()).toEqual(posts.sort());
  });

  test.each(Object.entries(VIEWER_WRITES))("is refused by %s", async (path, [status, bodyOf]) => {
    expect(await viewer.json(path, bodyOf(made))).toMatchObject({ status });
  });
});
