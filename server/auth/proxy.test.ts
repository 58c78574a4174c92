import { pino } from "pino";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { NOW } from "@/lib/demo/cluster";
import { days, hours, minutes, timestamp } from "@/lib/kube/time";
import { issueToken } from "@/server/features/account/tokens";
import { openStore } from "@/server/store/store";
import { openAuthenticator } from "./open-authenticator";
import { sessionTimeOf } from "./proxy-sessions";
import { authSchema } from "./settings";

beforeEach(() => void vi.useFakeTimers({ now: NOW, toFake: ["Date"] }));
afterEach(() => void vi.useRealTimers());

const signed = (at) => `c2Vzc2lvbg==|${at / 1000}|c2ln-_=`;
const [OLD, NEW] = [signed(NOW - days(2)), signed(NOW)];

test.each([
  ["a=b; s_csrf=x", undefined],
  [`a=b; s=${OLD}`, NOW - days(2)],
  [`s_1=${OLD.slice(16)}; s_0=${OLD.slice(0, 16)}`, NOW - days(2)],
  [`s=${signed(NOW + days(1))}`, NOW],
  [`s=${NEW}; s=${OLD}`, NOW - days(2)],
  [`s=${NEW}; s_0=${OLD}`, NOW - days(2)],
  [`s="${OLD}"; s=${NEW}`, 0],
  [`s_0=${NEW}; s_0=${OLD}`, 0],
  [`s_0=${OLD}; s_1=${NEW}`, 0],
])("the session in %s dates from %s", (header, time) => {
  expect(sessionTimeOf(header, "s")).toBe(time);
});

async function behindProxy(proxy = {}, store?) {
  const right = { role: "operator", managementClusters: ["*"], namespaces: ["*"] };
  const auth = authSchema.parse({
    proxy: { trustedPeers: ["127.0.0.1"], ...proxy },
    bindings: [{ ...right, groups: ["ops"] }],
  });
  const context = { auth, store: store ?? (await openStore()), log: pino({ level: "silent" }) };
  const authenticator = await openAuthenticator(context);
  const identify = (headers) => authenticator.identify({ peer: "127.0.0.1", headers: new Headers(headers) });
  const visit = (signedInAt?, groups = "ops") =>
    identify({
      ...{ "x-forwarded-email": "ana", "x-forwarded-groups": groups },
      ...(signedInAt && { cookie: `_oauth2_proxy=${signed(signedInAt)}` }),
    });
  async function makeToken(caller) {
    const request = { name: "script", ...right, expiresAt: timestamp(NOW + days(30)) };
    const { secret } = await issueToken({ ...context, caller }, request);
    return () => identify({ authorization: `Bearer ${secret}` });
  }
  return { store: context.store, visit, makeToken };
}

const mayWrite = async (caller) => (await caller).scope.operates("mgmt", "Cluster/a/b");

test("someone who has left, and a token that they make late, write for a day and no longer", async () => {
  const { visit, makeToken } = await behindProxy();
  vi.setSystemTime(NOW + hours(23));
  const asToken = await makeToken(await visit(NOW));
  expect([await mayWrite(visit(NOW)), await mayWrite(asToken())]).toEqual([true, true]);
  vi.setSystemTime(NOW + hours(25));
  expect([await mayWrite(visit(NOW)), await mayWrite(asToken())]).toEqual([false, false]);
  expect((await visit(NOW)).profile).toMatchObject({ needsSignInToWrite: true, rights: [{ role: "viewer" }] });
  expect([await mayWrite(visit(Date.now())), await mayWrite(asToken())]).toEqual([true, true]);
});

test("an older session gives a token no group back", async () => {
  const { visit, makeToken } = await behindProxy();
  const asToken = await makeToken(await visit(NOW - hours(1)));
  await visit(NOW, "choir");
  await visit(NOW - hours(1));
  expect(await mayWrite(asToken())).toBe(false);
});

test("another proxy is taken at its word, but not for someone who has had the cookie, on any replica", async () => {
  const { store, visit, makeToken } = await behindProxy();
  const asToken = await makeToken(await visit());
  expect([await mayWrite(visit()), await mayWrite(asToken())]).toEqual([true, true]);
  await visit(NOW);
  vi.setSystemTime(NOW + days(1) + minutes(1));
  const replica = await behindProxy({}, store);
  expect([await mayWrite(replica.visit()), await mayWrite(asToken())]).toEqual([false, false]);
  expect(await mayWrite((await behindProxy({ sessionCookie: false }, store)).visit())).toBe(true);
});
