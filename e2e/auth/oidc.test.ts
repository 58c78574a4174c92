import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { CLIENT, newSigningKey } from "../harness/identity-provider";
import { people, startSso } from "../harness/sso";
import { Visitor } from "../harness/visitor";

let sso;
beforeAll(async () => void (sso = await startSso({ oidc: { refreshInterval: "0s" } })));
afterAll(() => sso.stop());
afterEach(() => {
  Object.assign(sso.provider, { spoil: undefined, isDown: false });
  Object.assign(sso.provider.accounts, people());
});

const signIn = (account, { url } = sso) => new Visitor(url).signIn(account);
const statusOf = async (visitor) => (await visitor.get("/api/v1/clusters")).status;
const refusalOf = async (visitor) => (await visitor.json("/api/v1/clusters")).title;
const failureAt = async (visitor, callback) => new URL(await visitor.follow(callback)).searchParams.get("failure");

async function startOwn(oidc) {
  const own = await startSso({ oidc });
  onTestFinished(() => own.stop());
  return own;
}

test("signs in, and returns to the page that was asked for", async () => {
  // Signing again without a change shows that the refusals below are not the harness's doing.
  sso.provider.spoil = {};
  const visitor = new Visitor(sso.url);
  const response = await visitor.get(await visitor.authorize("oskar", "/clusters?state=stuck"));
  expect(response.headers.get("location")).toBe(`${sso.url}/clusters?state=stuck`);
  expect(response.headers.getSetCookie()).toEqual([
    expect.stringMatching(/^refloat-session=[\w-]{43}\.\d+; Max-Age=648000; Path=\/; HttpOnly; SameSite=Lax$/),
  ]);
  expect(await visitor.json("/api/v1/whoami")).toMatchObject({
    name: "oskar@example.com",
    rights: [{ role: "operator", namespaces: ["retail"], through: ["retail-team"] }],
  });
});

test.each([
  ["issuer", { claims: { iss: "https://example.com" } }],
  ["audience", { claims: { aud: "another-client" } }],
  ["signature", { key: newSigningKey() }],
  ["nonce", { claims: { nonce: "another" } }],
  ["expiry", { claims: { exp: 1_000_000 } }],
])("refuses an ID token with the wrong %s", async (_, spoil) => {
  sso.provider.spoil = spoil;
  const visitor = new Visitor(sso.url);
  expect(await failureAt(visitor, await visitor.authorize("petra"))).toBe("invalid");
  expect(await statusOf(visitor)).toBe(401);
});

test("a state works once, and only in the browser that asked for it", async () => {
  const [visitor, other] = [new Visitor(sso.url), new Visitor(sso.url)];
  const callback = await visitor.authorize("vera");
  await other.get("/auth/start");
  expect(await failureAt(other, callback)).toBe("expired");
  expect(await failureAt(visitor, callback)).toBe(null);
  expect(await failureAt(visitor, callback)).toBe("expired");
  expect(await statusOf(other)).toBe(401);
});

test("an attempt that has run out, and a second tab's sign-in page, still lead to the page that was asked for", async () => {
  const visitor = new Visitor(sso.url);
  const callback = await visitor.authorize("vera", "/rollouts?state=stalled");
  visitor.cookies.clear();
  const signInPage = await visitor.follow(callback);
  expect(signInPage).toContain("failure=expired");
  await visitor.signIn("vera");
  expect(await visitor.follow(signInPage)).toBe(`${sso.url}/rollouts?state=stalled`);
  expect(await visitor.follow("/sign-in?returnTo=//example.com")).toBe(`${sso.url}/`);
});

test("a page that was loaded for someone else can neither read nor write", async () => {
  const visitor = await signIn("petra");
  const as = (name) => ({ "x-refloat-expected-user": encodeURIComponent(`${name}@example.com`) });
  const answers = await Promise.all([
    visitor.get("/api/v1/clusters", { headers: as("petra") }),
    visitor.get("/api/v1/clusters", { headers: as("vera") }),
    visitor.get("/api/v1/stream?expectedUser=vera%40example.com"),
    visitor.post("/api/v1/silences/lift", { id: "none" }, as("vera")),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([200, 409, 409, 409]);
});

test.each(["https://example.com/", "//example.com", "/\\example.com", "/\t/example.com", "javascript:alert(1)"])(
  "does not return to %j",
  async (returnTo) => {
    const visitor = new Visitor(sso.url);
    expect(await visitor.follow(await visitor.authorize("vera", returnTo))).toBe(`${sso.url}/`);
  },
);

test("refuses an address that the provider has not verified", async () => {
  sso.provider.accounts.otto = { email: "petra@example.com", email_verified: false };
  const visitor = new Visitor(sso.url);
  expect(await failureAt(visitor, await visitor.authorize("otto"))).toBe("no-name");
});

test("someone in 300 groups signs in", async () => {
  sso.provider.accounts.otto.groups = [...Array.from({ length: 299 }, () => crypto.randomUUID()), "staff"];
  const visitor = await signIn("otto");
  expect((await visitor.json("/api/v1/whoami")).groups).toHaveLength(300);
  expect(await statusOf(visitor)).toBe(200);
});

test("says so when the provider withholds the groups", async () => {
  sso.provider.spoil = { claims: { groups: undefined, _claim_names: { groups: "src1" } } };
  const visitor = await signIn("vera");
  expect(await statusOf(visitor)).toBe(403);
  expect(await (await visitor.get("/whoami")).text()).toContain("Your identity provider withheld your groups.");
});

test("a session picks up a change of groups, and its stream closes", async () => {
  const visitor = await signIn("petra");
  const stream = await visitor.get("/api/v1/stream");
  sso.provider.accounts.petra.groups = ["retail-team"];
  await stream.text();
  expect((await visitor.json("/api/v1/clusters")).total).toBe(6);
});

test("a session survives an outage of the provider, and requests at once, but not a revoked grant", async () => {
  const visitor = await signIn("vera");
  sso.provider.isDown = true;
  expect(await statusOf(visitor)).toBe(200);
  sso.provider.isDown = false;
  expect(await Promise.all([visitor, visitor, visitor].map(statusOf))).toEqual([200, 200, 200]);
  delete sso.provider.accounts.vera;
  expect([await statusOf(visitor), await refusalOf(visitor)]).toEqual([401, "Session ended"]);
  Object.assign(sso.provider.accounts, people());
  expect(await statusOf(visitor)).toBe(401);
});

test("a long outage locks people out until the provider is back", async () => {
  const own = await startOwn({ refreshInterval: "0s", outageGrace: "1s" });
  const visitor = await signIn("vera", own);
  own.provider.isDown = true;
  await expect.poll(() => statusOf(visitor)).toBe(401);
  expect(await refusalOf(visitor)).toBe("Session not confirmed");
  own.provider.isDown = false;
  expect(await statusOf(visitor)).toBe(200);
});

test("signing out closes the streams, and spoils a copy of the cookie", async () => {
  const visitor = await signIn("vera");
  const cookie = `refloat-session=${visitor.cookies.get("refloat-session")}`;
  const stream = await visitor.get("/api/v1/stream");
  await visitor.post("/auth/sign-out");
  expect(await stream.text()).toContain("event: change");
  expect((await visitor.get("/api/v1/clusters", { headers: { cookie } })).status).toBe(401);
});

test("a session expires with its streams, and attempts to sign in are limited", async () => {
  const own = await startOwn({ sessionLifetime: "5s" });
  const visitor = await signIn("vera", own);
  await (await visitor.get("/api/v1/stream")).text();
  expect([await statusOf(visitor), await refusalOf(visitor)]).toEqual([401, "Session expired"]);
  expect(await (await visitor.get("/sign-in")).text()).toContain("Your session has expired.");

  const start = (hop) => visitor.get("/auth/start", { headers: { "x-forwarded-for": `192.0.2.${hop}` } });
  const answers = await Promise.all(Array.from({ length: 121 }, (_, hop) => start(hop)));
  expect(answers.map(({ headers }) => headers.get("location"))).toContainEqual(
    expect.stringContaining("failure=too-many"),
  );
});

test("one user holds at most 20 streams, and one that closes makes room", async () => {
  const visitor = await signIn("oskar");
  const open = () => visitor.get("/api/v1/stream");
  await visitor.get("/api/v1/stream", { method: "HEAD" });
  const streams = await Promise.all(Array.from({ length: 20 }, open));
  expect(new Set(streams.map(({ status }) => status))).toEqual(new Set([200]));
  expect((await open()).status).toBe(429);
  await Promise.all(streams.map(({ body }) => body.cancel()));
  await expect.poll(async () => (await open()).status).toBe(200);
});

test("no secret, token or cookie reaches the log or the database", async () => {
  const visitor = await signIn("vera");
  const files = readdirSync(sso.folder).filter((name) => name.startsWith("refloat.db"));
  const kept = [sso.log(), ...files.map((name) => readFileSync(join(sso.folder, name), "latin1"))].join();
  expect(kept).toContain("vera@example.com");
  const secrets = [CLIENT.secret, visitor.cookies.get("refloat-session"), ...sso.provider.issued];
  expect(secrets.filter((secret) => kept.includes(secret))).toEqual([]);
});
