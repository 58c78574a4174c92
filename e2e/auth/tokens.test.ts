import { readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "libsql";
import { UnsecuredJWT } from "jose";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { days, hours, timestamp } from "@/lib/kube/time";
import { newSigningKey } from "../harness/identity-provider";
import { startJwtIssuer } from "../harness/jwt-issuer";
import { startSso } from "../harness/sso";
import { makeToken, tokenRequest } from "../harness/tokens";
import { Visitor } from "../harness/visitor";

const RETAIL = { role: "operator", managementClusters: ["eu-*"], namespaces: ["retail"] };
const PIPELINE = { aud: "refloat", sub: "repo:acme/fleet:ref:refs/heads/main", owner_id: "42" };

let sso, ci, otherCi, petra, oskar, database, routes;
beforeAll(async () => {
  [ci, otherCi] = await Promise.all([startJwtIssuer(), startJwtIssuer()]);
  const bound = { issuer: ci.issuer, audience: "refloat", subjects: ["repo:acme/fleet:*"], claims: { owner_id: "42" } };
  sso = await startSso({ oidc: { refreshInterval: "1ms" }, auth: { jwt: [{ name: "ci", ...bound, ...RETAIL }] } });
  [petra, oskar] = await Promise.all(["petra", "oskar"].map((name) => new Visitor(sso.url).signIn(name)));
  database = new Sqlite(join(sso.folder, "refloat.db"), { timeout: 5000 });
  const { paths } = await petra.json("/api/v1/openapi.json");
  routes = Object.entries(paths)
    .flatMap(([path, item]) =>
      Object.entries(item).map(([method, { security }]) => ({ method: method.toUpperCase(), path, security })),
    )
    .filter(({ security }) => !security)
    .concat({ method: "GET", path: "/api/internal/view" });
});
afterAll(() => Promise.all([database.close(), sso.stop(), ci.stop(), otherCi.stop()]));

const send = (secret, path, body?, method = body ? "POST" : "GET") =>
  fetch(sso.url + path, {
    method,
    redirect: "manual",
    headers: { authorization: `Bearer ${secret}`, "content-type": "application/json" },
    body: body && JSON.stringify(body),
  });
const json = async (...request) => (await send(...request)).json();
const namespacesSeen = async (secret) => [
  ...new Set((await json(secret, "/api/v1/clusters")).clusters.map((it) => it.namespace)),
];
const change = (id, column, value) => database.prepare(`update tokens set ${column} = ? where id = ?`).run(value, id);

async function expectRefusedEverywhere(secret, status, title, those = routes) {
  expect(those.length).toBeGreaterThan(40);
  for (const { method, path } of those) {
    const response = await send(secret, path, method === "POST" ? {} : undefined);
    expect([response.status, (await response.json()).title], `${method} ${path}`).toEqual([status, title]);
  }
  expect((await send(secret, "/clusters")).status).toBe(307);
}

describe("an API token", () => {
  test("is shown once, stored as a hash, narrowed to its scope, and listed with its last use", async () => {
    const { id, secret, lastUsedAt } = await makeToken(petra, { namespaces: ["games"] });
    expect(await namespacesSeen(secret)).toEqual(["games"]);
    const listed = await petra.json("/api/v1/tokens");
    expect([lastUsedAt, listed.tokens.find((it) => it.id === id).lastUsedAt]).toEqual([undefined, expect.any(String)]);
    const files = ["refloat.db", "refloat.db-wal"].map((name) => readFileSync(join(sso.folder, name), "latin1"));
    expect([JSON.stringify(listed), sso.log(), ...files].join()).not.toContain(secret.slice(-20));
    expect((await oskar.json("/api/v1/tokens")).tokens).not.toContainEqual(expect.objectContaining({ id }));
    expect(await oskar.json("/api/v1/tokens/revoke", { id })).toMatchObject({ status: 404 });
  });

  test("that has expired, is revoked or was never made is refused on every route", async () => {
    const [expired, revoked] = [await makeToken(petra), await makeToken(oskar, RETAIL)];
    change(expired.id, "expires_at", timestamp(Date.now() - 1000));
    await expectRefusedEverywhere(expired.secret, 401, "Token expired");
    const stream = await send(revoked.secret, "/api/v1/stream");
    await petra.json("/api/v1/tokens/revoke", { id: revoked.id });
    await expectRefusedEverywhere(revoked.secret, 401, "Token not valid");
    expect(await stream.text()).toContain("event:");
    await expectRefusedEverywhere("refloat_invented", 401, "Token not valid");
    const withCookie = await petra.get("/api/v1/clusters", { headers: { authorization: `Bearer ${revoked.secret}` } });
    expect([withCookie.status, withCookie.headers.get("www-authenticate")]).toEqual([401, 'Bearer realm="Refloat"']);
  });

  test.each([
    [{ ...RETAIL, namespaces: ["*"] }, 403],
    [{ ...RETAIL, namespaces: ["retail", "retail*"] }, 403],
    [{ ...RETAIL, managementClusters: ["*"] }, 403],
    [{ ...RETAIL, managementClusters: ["eu-west", "us-east"] }, 403],
    [{ ...RETAIL, expiresAt: timestamp(Date.now() + days(91)) }, 400],
    [{ ...RETAIL, expiresAt: timestamp(Date.now() - 1000) }, 400],
    [{ ...RETAIL, name: "a (token b)" }, 400],
    [{ ...RETAIL, managementClusters: ["eu-wset"] }, 400],
    [{ ...RETAIL, role: "viewer", managementClusters: ["eu-w*"] }, 200],
  ])("is made only within its owner's rights (%#)", async (fields, status) => {
    expect((await oskar.post("/api/v1/tokens", tokenRequest(fields))).status).toBe(status);
  });

  test("cannot be widened: by a viewer, by another token, or in the database", async () => {
    const vera = await new Visitor(sso.url).signIn("vera");
    expect(await makeToken(vera, { role: "operator" })).toMatchObject({ status: 403 });
    const { id, secret } = await makeToken(oskar, RETAIL);
    expect(await json(secret, "/api/v1/tokens", tokenRequest(RETAIL))).toMatchObject({ status: 403 });

    const right = { role: "operator", managementClusters: ["*"], namespaces: ["*"] };
    change(id, "content", JSON.stringify({ right, createdAt: Date.now() }));
    expect(await namespacesSeen(secret)).toEqual(["retail"]);
    for (const { method, path } of routes.filter(({ path }) => !/stream|openapi|^\/status/.test(path)))
      expect(await (await send(secret, path, method === "POST" ? {} : undefined)).text(), path).not.toMatch(
        /core-1|orchard|us-east/,
      );
    const pause = { managementCluster: "eu-west", remedy: "pause", object: "Cluster/platform/core-1" };
    expect(await json(secret, "/api/v1/plans", pause)).toMatchObject({ status: 404 });
  });

  test("needs the plan, a reason and the name for a destructive remedy, and the audit log names it and its owner", async () => {
    const { secret } = await makeToken(oskar, { ...RETAIL, name: "repairs" });
    const [{ remedies }] = (await json(secret, "/api/v1/findings?cluster=retail/edge-4")).findings;
    const plan = await json(
      secret,
      "/api/v1/plans",
      remedies.find(({ remedy }) => remedy === "replace-machine"),
    );
    const whole = {
      planId: plan.id,
      reason: "Its server is gone",
      confirm: plan.object.split("/")[2],
      acknowledged: plan.acknowledgements.map(({ id }) => id),
    };
    expect((await oskar.post("/api/v1/actions", whole)).status).toBe(404);
    for (const lacking of [{ reason: "" }, { confirm: undefined }])
      expect((await send(secret, "/api/v1/actions", { ...whole, ...lacking })).status).toBe(422);
    expect(await json(secret, "/api/v1/actions", whole)).toMatchObject({
      result: "written",
      actor: "oskar@example.com (token repairs)",
    });
    expect((await petra.json("/api/v1/actions?remedy=create-token&search=repairs")).actions).toMatchObject([
      { actor: "oskar@example.com" },
    ]);
  });

  test("writes for a day and reads for a week after its owner was last seen, and revives when they are", async () => {
    const { id, secret } = await makeToken(oskar, RETAIL);
    const pause = { managementCluster: "eu-west", remedy: "pause", object: "Cluster/retail/edge-2" };
    change(id, "owner_seen_at", timestamp(Date.now() - hours(25)));
    expect(await json(secret, "/api/v1/plans", pause)).toMatchObject({
      writes: "not-permitted",
      warnings: expect.arrayContaining([expect.stringContaining("The token only reads until")]),
    });
    const window = { labelSelector: "", namespace: "retail", reason: "Move", endsAt: timestamp(Date.now() + hours(1)) };
    expect((await json(secret, "/api/v1/maintenance-windows", window)).detail).toContain("The token only reads until");
    change(id, "owner_seen_at", timestamp(Date.now() - days(8)));
    await expectRefusedEverywhere(secret, 401, "Token suspended");
    sso.provider.accounts.oskar.groups = ["retail-team"];
    await oskar.get("/api/v1/whoami");
    expect(await json(secret, "/api/v1/plans", pause)).toMatchObject({ writes: "memory" });
  });

  test("loses its rights with its owner's group, and stops when the provider refuses the owner", async () => {
    const { secret } = await makeToken(oskar, RETAIL);
    sso.provider.accounts.oskar.groups = ["choir"];
    await oskar.get("/api/v1/whoami");
    await expectRefusedEverywhere(
      secret,
      403,
      "No access",
      routes.filter(({ path }) => !/whoami|^\/status/.test(path)),
    );
    delete sso.provider.accounts.oskar;
    await oskar.get("/api/v1/whoami");
    await expectRefusedEverywhere(secret, 401, "Token suspended");
  });
});

describe("a JWT", () => {
  test("that the config binds has that binding's rights, and is named in the audit log", async () => {
    const jwt = await ci.sign(PIPELINE);
    expect(await namespacesSeen(jwt)).toEqual(["retail"]);
    const { id: planId } = await json(jwt, "/api/v1/plans", {
      managementCluster: "eu-west",
      remedy: "pause",
      object: "Cluster/retail/edge-3",
    });
    expect(await json(jwt, "/api/v1/actions", { planId, reason: "Release" })).toMatchObject({
      result: "written",
      actor: `${PIPELINE.sub} (JWT ci)`,
    });
    expect(await json(jwt, "/api/v1/tokens", tokenRequest(RETAIL))).toMatchObject({ status: 403 });
  });

  test.each([
    ["another issuer", () => otherCi.sign(PIPELINE)],
    ["another issuer's name", () => ci.sign({ ...PIPELINE, iss: otherCi.issuer })],
    ["another audience", () => ci.sign({ ...PIPELINE, aud: "vault" })],
    ["no audience", () => ci.sign({ ...PIPELINE, aud: undefined })],
    ["another subject", () => ci.sign({ ...PIPELINE, sub: "repo:acme/fleet-fork:ref:refs/heads/main" })],
    ["another claim", () => ci.sign({ ...PIPELINE, owner_id: "43" })],
    ["no expiry", () => ci.sign({ ...PIPELINE, exp: undefined })],
    ["another key", () => ci.sign(PIPELINE, newSigningKey())],
    ["no signature", () => new UnsecuredJWT({ ...PIPELINE, iss: ci.issuer }).setExpirationTime("1h").encode()],
    ["no form at all", () => "nonsense"],
  ])("with %s is refused on every route", async (_, sign) => {
    await expectRefusedEverywhere(await sign(), 401, "Token not valid");
  });

  test("that has expired is refused on every route", async () => {
    await expectRefusedEverywhere(
      await ci.sign({ ...PIPELINE, exp: Math.floor(Date.now() / 1000) - 60 }),
      401,
      "Token expired",
    );
  });
});
