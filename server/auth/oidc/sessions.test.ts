import { expect, onTestFinished, test, vi } from "vitest";
import { outage } from "@/server/store/outage";
import { openStore } from "@/server/store/store";
import { Sessions } from "./sessions";
import { SessionTable } from "./tables";

const ANA = { subject: "1", name: "ana", groups: ["staff"], groupsWithheld: false };
const settings = {
  userClaim: "name",
  groupsClaim: "groups",
  sessionLifetime: 1e8,
  refreshInterval: 0,
  outageGrace: 1e6,
};

const grant = (refreshToken, claims = {}) => ({
  refreshToken,
  readClaims: async () => ({ sub: "1", name: "ana", ...claims }),
});

/** Two replicas on one database. */
async function setUp() {
  const store = await openStore();
  onTestFinished(() => store.close());
  const refresh = vi.fn();
  const context = { table: store.table(SessionTable), provider: { refresh }, settings, log: { info() {}, warn() {} } };
  const [one, two] = [new Sessions(context), new Sessions(context)];
  return { one, two, refresh, table: store.table(SessionTable), token: await one.begin(ANA, "first") };
}

test("replicas never use one refresh token twice", async () => {
  const { one, two, refresh, token } = await setUp();
  refresh.mockResolvedValue(grant("second"));
  await Promise.all([one.resume(token), two.resume(token)]);
  await two.resume(token);
  expect(refresh.mock.calls.map(([used]) => used)).toEqual(["first", "second"]);
});

test("a rotated token is kept although the claims could not be read", async () => {
  const { one, refresh, token } = await setUp();
  refresh.mockResolvedValue({ refreshToken: "second", readClaims: () => Promise.reject(new Error("No answer")) });
  expect((await one.resume(token)).person).toEqual(ANA);
  await one.resume(token);
  expect(refresh).toHaveBeenLastCalledWith("second", "1");
});

test("a refresh in flight does not undo a sign-out", async () => {
  const { one, two, refresh, token } = await setUp();
  refresh.mockImplementation(() => two.end(token).then(() => grant("second")));
  expect(await one.resume(token)).toBeUndefined();
});

test("a session ends if a refresh names someone else", async () => {
  const { one, refresh, token } = await setUp();
  refresh.mockResolvedValue(grant("second", { sub: "2" }));
  expect(await one.resume(token)).toBeUndefined();
});

test("tells a session that expired from one that was ended, also once its row is gone", async () => {
  const { one, token } = await setUp();
  await one.end(token);
  expect(await one.problemOf(token)).toBe("ended");
  vi.setSystemTime(Date.now() + settings.sessionLifetime);
  onTestFinished(() => void vi.useRealTimers());
  expect(await one.problemOf(token)).toBe("expired");
});

test("while the database is down, a replica honours the sessions that it has lately seen, and no others", async () => {
  const { one, two, refresh, token, table } = await setUp();
  refresh.mockResolvedValue(grant("second"));
  const ended = await one.begin(ANA, undefined);
  for (const seen of [token, ended]) await one.resume(seen);
  await two.end(ended);
  await one.resume(ended);

  vi.spyOn(table, "find").mockRejectedValue(outage(new Error("connection refused")));
  expect((await one.resume(token)).person.name).toBe("ana");
  await expect(one.resume(ended)).rejects.toThrow("database is unavailable");
  await expect(two.resume(token)).rejects.toThrow("database is unavailable");
  vi.setSystemTime(Date.now() + settings.outageGrace + 1);
  onTestFinished(() => void vi.useRealTimers());
  await expect(one.resume(token)).rejects.toThrow("database is unavailable");
});
