import { pino } from "pino";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { startInbox } from "@/e2e/harness/inbox";
import { NOW } from "@/lib/demo/cluster";
import { minutes, seconds, timestamp } from "@/lib/kube/time";
import { alertmanager } from "./alertmanager";
import { Channel } from "./channel";
import { webhook } from "./format";
import { NotificationLog } from "./notification-log";
import { openReceivers } from "./receiver";

beforeEach(() => void vi.useFakeTimers({ now: NOW, toFake: ["Date", "setInterval", "clearInterval"] }));
afterEach(() => void vi.useRealTimers());

const IDS = Array.from({ length: 980 }, (_, index) => `finding-${index}`);
const all = (status, ids = IDS) => ids.map((id) => `${status} ${id}`);
const alertOf = (id) => ({
  ...{ id, rule: "r", severity: "warning", managementCluster: "mgmt", object: "Cluster/a/b", since: timestamp(NOW) },
  ...{ clusters: [], evidence: [], summary: "x".repeat(900) },
});

const REFUSED = { kind: "refused", cause: "it answered 400", isFinal: true };
const UNANSWERED = { kind: "unanswered", cause: "it did not answer" };

/** `answer` gives a request's failure. The receiver hears what it does not refuse. */
function channelTo(answer, settings = {}) {
  const heard = [];
  const lineOf = ({ status, finding, labels, annotations }) =>
    labels ? `${annotations.ending ?? "firing"} ${labels.finding}` : `${status} ${finding.id}`;
  const send = vi.fn(async (body) => {
    const failure = world.answer(JSON.stringify(body));
    if (!failure || failure === UNANSWERED)
      heard.push(...(Array.isArray(body) ? body : (body.alerts ?? [])).map(lineOf));
    return failure;
  });
  const receiver = { name: "pager", format: webhook, minSeverity: "warning", send, ...settings };
  const notificationLog = new NotificationLog(undefined, "pager");
  const channel = new Channel({ receiver, notificationLog, log: pino({ level: "silent" }), measure() {} });
  const world = {
    ...{ answer, heard, send, channel },
    /** Lets time pass while these findings are open, and all others have resolved. */
    async pass(time, ids = IDS) {
      const open = new Map(ids.map((id) => [id, alertOf(id)]));
      const ended = new Map(IDS.filter((id) => !open.has(id)).map((id) => [id, "resolved"]));
      for (let left = time; left > 0; left -= seconds(1)) {
        await channel.tell({ open, ended, matcherFor: () => () => true }, { now: Date.now(), url: "https://ops.test" });
        vi.advanceTimersByTime(seconds(1));
      }
    },
  };
  return world;
}

test.each([REFUSED, { kind: "refused", cause: "it answered 500" }])(
  "a receiver limited to 100 kB gets a storm whole, once and in order ($cause)",
  async (refusal) => {
    const { pass, heard, channel } = channelTo((body) => (body.length > 100_000 ? refusal : undefined));
    await pass(seconds(30));
    expect([heard, channel.isFailing]).toEqual([all("firing"), false]);
  },
);

test("Alertmanager behind such a limit gets every alert renewed", async () => {
  const limited = (body) => (body.length > 100_000 ? REFUSED : undefined);
  const { pass, heard } = channelTo(limited, { format: alertmanager() });
  await pass(minutes(1));
  heard.length = 0;
  await pass(minutes(1));
  expect(heard).toEqual(all("firing"));
});

test("alerts that are refused by themselves hold up no other, and arrive once they are taken", async () => {
  const poisoned = [IDS[0], IDS[1], IDS[500]];
  const world = channelTo((body) => (poisoned.some((id) => body.includes(`"${id}"`)) ? REFUSED : undefined));
  await world.pass(seconds(90));
  const rest = IDS.filter((id) => !poisoned.includes(id));
  expect([world.heard, world.channel.isFailing]).toEqual([all("firing", rest), true]);
  world.answer = () => undefined;
  await world.pass(minutes(5));
  expect([world.heard.slice(rest.length), world.channel.isFailing]).toEqual([all("firing", poisoned), false]);
});

test("a refused heartbeat holds up no alert", async () => {
  const { pass, heard } = channelTo((body) => (body.includes("heartbeat") ? REFUSED : undefined), {
    heartbeat: minutes(1),
  });
  await pass(seconds(2), []);
  await pass(seconds(1), [IDS[0]]);
  expect(heard).toEqual(all("firing", [IDS[0]]));
});

test("a receiver that always answers too late gets every alert and its end, and few twice", async () => {
  const { pass, heard, channel, send } = channelTo(() => UNANSWERED);
  await pass(minutes(11));
  expect([heard.slice(0, 980), heard.length, channel.isFailing]).toEqual([all("firing"), 982, true]);
  heard.length = 0;
  await pass(seconds(10), []);
  expect(heard).toEqual(all("resolved"));
  expect(JSON.stringify(send.mock.calls)).not.toContain("isUnconfirmed");
});

test("what got no answer is sent again once the receiver answers, as it is by then", async () => {
  const world = channelTo(() => UNANSWERED);
  await world.pass(seconds(10));
  await world.pass(seconds(10), []);
  await world.pass(seconds(10), IDS.slice(0, 10));
  world.heard.length = 0;
  world.answer = () => undefined;
  await world.pass(minutes(6), IDS.slice(0, 10));
  const expected = [...all("firing", IDS.slice(0, 10)), ...all("resolved", IDS.slice(10))];
  expect([world.heard.sort(), world.channel.isFailing]).toEqual([expected.sort(), false]);
});

test.each([REFUSED, { kind: "unavailable", cause: "it answered 404", isFinal: true }])(
  "with nothing left to send, a receiver fails until it is well, and no longer ($cause)",
  async (failure) => {
    const world = channelTo(() => failure);
    await world.pass(seconds(1), [IDS[0]]);
    await world.pass(minutes(6), []);
    expect([world.channel.isFailing, world.send.mock.calls.length]).toEqual([true, 2]);
    world.answer = () => undefined;
    await world.pass(minutes(11), []);
    expect([world.channel.isFailing, world.send.mock.calls.length, world.heard]).toEqual([false, 3, []]);
  },
);

test.each([
  [204, undefined],
  [302, "unavailable"],
  [404, "unavailable"],
  [503, "unavailable"],
  [403, "refused"],
  [413, "refused"],
  [500, "refused"],
  [504, "unanswered"],
  ["silence", "unanswered"],
  ["a closed connection", "unanswered"],
])("a real server's %s counts as %s", async (answer, kind) => {
  const inbox = await startInbox();
  onTestFinished(inbox.stop);
  inbox.answer.status = Number(answer) || undefined;
  const [receiver] = await openReceivers({ receivers: [{ type: "webhook", url: inbox.url }] });
  const sent = receiver.send({});
  while (inbox.received.length === 0) await new Promise(setImmediate);
  if (answer === "silence") vi.advanceTimersByTime(seconds(10));
  if (answer === "a closed connection") await inbox.stop();
  expect((await sent)?.kind).toBe(kind);
});

test("an alert that never gets an answer uses up its tries, although the heartbeats arrive", async () => {
  const world = channelTo((body) => (body.includes(IDS[0]) ? UNANSWERED : undefined), { heartbeat: minutes(1) });
  await world.pass(minutes(12), [IDS[0]]);
  expect([world.heard.length <= 8, world.channel.isFailing]).toEqual([true, true]);
});
