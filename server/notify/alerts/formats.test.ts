import { expect, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { loseServer } from "@/lib/demo/incidents/failures";
import { hours, timestamp } from "@/lib/kube/time";
import { findingsIn } from "@/lib/testing/diagnose";
import { alertmanager } from "./alertmanager";
import { slack } from "./slack";

const CONTEXT = { now: NOW, url: "https://ops.example.com" };

const draft = buildCluster();
loseServer(draft, draft.worker(), hours(2));
const [finding] = findingsIn(draft);

const textsOf = ({ blocks }) => blocks.flatMap(({ text, elements = [text] }) => elements);

test("words from a cluster or a user cannot ping, link or format in Slack", () => {
  const words = "<!channel> <https://evil.example|*click*> & @here";
  const silence = { actor: words, reason: words, expiresAt: timestamp(NOW) };
  const hostile = {
    ...finding,
    id: words,
    summary: words,
    object: words,
    managementCluster: words,
    clusters: [words],
    silence,
  };
  const message = slack.changes([{ status: "silenced", finding: hostile }], CONTEXT);
  const [heading, ...rest] = textsOf(message);
  expect(heading.text).toMatch(
    /^:no_bell: \*Silenced, and still open\* · <https:\/\/ops\.example\.com\/incidents\/of\/[^<>|@ ]+\|Open in Refloat>$/,
  );
  expect(rest.map(({ type }) => type)).toEqual(Array(4).fill("plain_text"));
  expect(rest[0].text).toBe("&lt;!channel&gt; &lt;https://evil.example|*click*&gt; &amp; @here");
  expect(message).toMatchObject({ mrkdwn: false, parse: "none" });
  expect([message.text, ...rest.map(({ text }) => text)].join()).not.toMatch(/[<>]/);
});

test("a burst is one Slack message, within Slack's limits", () => {
  const long = { ...finding, summary: "&".repeat(5000) };
  const changes = [...Array(200).fill({ status: "firing", finding: long }), { status: "resolved", finding }];
  const message = slack.changes(changes, CONTEXT);
  expect(message.blocks.length).toBeLessThanOrEqual(50);
  expect(Math.max(...textsOf(message).map(({ text }) => text.length))).toBeLessThanOrEqual(3000);
  expect(textsOf(message).at(-1).text).toContain("And 191 more findings: 190 firing, 1 resolved");
});

test("a new severity ends Alertmanager's old alert, and no configured label replaces one of Refloat's", () => {
  const worse = { ...finding, severity: "critical" };
  const alerts = alertmanager({ team: "ops", severity: "page" }).changes(
    [{ status: "firing", finding: worse, told: finding }],
    CONTEXT,
  );
  expect(alerts.map(({ labels, endsAt }) => [labels.team, labels.severity, Date.parse(endsAt) > NOW])).toEqual([
    ["ops", "critical", true],
    ["ops", "warning", false],
  ]);
});

test("an alert never starts after it ends, even if the cluster's clock runs ahead", () => {
  const early = { ...finding, since: timestamp(NOW + hours(1)) };
  const [{ startsAt, endsAt }] = alertmanager().changes([{ status: "resolved", finding: early }], CONTEXT);
  expect(Date.parse(startsAt)).toBeLessThanOrEqual(Date.parse(endsAt));
});

test.each(["", "/", "/api/v2", "/api/v2/alerts", "/api/v2/alerts/"])("Alertmanager's URL may end in %j", (end) => {
  expect(alertmanager().endpoint(new URL(`http://am:9093/prefix${end}`)).href).toBe(
    "http://am:9093/prefix/api/v2/alerts",
  );
});

test("Slack and Alertmanager get the runbook", () => {
  const runbook = "https://wiki.example.com/?a=1&b=2";
  const changes = [{ status: "firing", finding: { ...finding, runbook } }];
  expect(textsOf(slack.changes(changes, CONTEXT))[0].text).toContain(
    " · <https://wiki.example.com/?a=1&amp;b=2|Runbook>",
  );
  expect(alertmanager().changes(changes, CONTEXT)[0].annotations.runbook_url).toBe(runbook);
});
