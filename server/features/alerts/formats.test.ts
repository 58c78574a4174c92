import { expect, test } from "vitest";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { loseServer } from "@/lib/demo/incidents/failures";
import { hours, timestamp } from "@/lib/kube/time";
import { findingsIn } from "@/lib/testing/diagnose";
import { alertmanager } from "./alertmanager";
import { slack } from "./slack";

const CONTEXT = { now: NOW, url: "https://ops.example.com" };

const draft = buildCluster({ workers: 3 });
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
  const links = Array(10).fill({ name: "Logs", url: `https://example.com/?${"a&".repeat(200)}` });
  const firing = { status: "firing", finding: { ...long, subject: { labels: {}, links } } };
  const changes = [...Array(200).fill(firing), { status: "resolved", finding }];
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

const about = (name, labels) => ({
  ...finding,
  id: name,
  clusters: [`retail/${name}`],
  evidence: [{ object: `Machine/retail/${name}-x7k2p`, detail: "Pod billing/ledger-db-0: cannot evict" }],
  subject: { cluster: `retail/${name}`, labels, links: [{ name: "Argo CD", url: `https://argo.example.com/${name}` }] },
});

test("Alertmanager gets the cluster, its labels under valid names, the first evidence and the links", () => {
  const labels = { team: "web", "example.com/env": "prod", severity: "low", "9s": "four" };
  const [alert] = alertmanager({ team: "ops" }).changes([{ status: "firing", finding: about("ash", labels) }], CONTEXT);
  expect(alert).toMatchObject({
    labels: {
      cluster: "ash",
      team: "web",
      example_com_env: "prod",
      severity: "warning",
      label_severity: "low",
      label_9s: "four",
    },
    annotations: { evidence: "Pod billing/ledger-db-0: cannot evict", link_argo_cd: "https://argo.example.com/ash" },
  });
});

test("an alert ends under the labels with which it was sent, also by an older release", () => {
  const now = about("ash", { team: "db" });
  const teamsOf = (change) =>
    alertmanager()
      .changes([{ finding: now, ...change }], CONTEXT)
      .map(({ labels, annotations }) => [labels.cluster, labels.team, annotations.ending]);
  const [told, old] = [about("ash", { team: "web" }), { ...now, subject: undefined }];
  expect(teamsOf({ status: "firing", told })).toEqual([
    ["ash", "db", undefined],
    ["ash", "web", "replaced"],
  ]);
  expect(teamsOf({ status: "silenced", told })).toEqual([["ash", "web", "silenced"]]);
  expect(teamsOf({ status: "firing", told: old })).toEqual([[undefined, undefined, undefined]]);
  expect(teamsOf({ status: "silenced", told: old })).toEqual([[undefined, undefined, "silenced"]]);
});

test("Slack tells alike findings once, with their clusters, labels and evidence", () => {
  const firing = Array.from({ length: 40 }, (_, index) => ({
    status: "firing",
    finding: about(`shop-${index}`, { team: index % 2 ? "db" : "web" }),
  }));
  const message = slack.changes(firing, CONTEXT);
  expect(message.text).toBe(`Refloat: 40 firing. 40 clusters: ${finding.summary}`);
  expect(textsOf(message).map(({ text }) => text)).toEqual([
    expect.stringMatching(/\?finding=shop-0\|40 clusters>\* · <[^>]+\|Open in Refloat>$/),
    finding.summary,
    "Pod billing/ledger-db-0: cannot evict",
    expect.stringMatching(/^Clusters retail\/shop-0, .* and 30 more$/),
    `In ${finding.managementCluster}`,
    "team: web and db",
    "For 2 h",
  ]);
  expect(textsOf(slack.changes(firing.slice(0, 1), CONTEXT))[0].text).toContain(
    "<https://argo.example.com/shop-0|Argo CD>",
  );
});
