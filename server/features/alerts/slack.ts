// An incoming webhook. Words from a cluster or a user go only into plain_text, where Slack reads no markup.
import { formatAge, formatDuration } from "@/lib/api/duration";
import { describeImpact } from "@/lib/api/finding-words";
import { count, listNames } from "@/lib/api/words";
import { groupById } from "@/lib/kube/group-by";
import { minutes } from "@/lib/kube/time";
import { countClusters, groupAlike } from "@/server/features/findings/rows";
import type { Alert, AlertChange } from "./alert";
import { changeKeyOf, linkTo, type Format, type SendContext } from "./format";

/** The rest of a burst is only counted. A message may have 50 blocks. */
const SPELLED_OUT = 10;
const NAMED_CLUSTERS = 10;
const LONGEST_BLOCK = 3000;
/** Escaping can make five characters of one. */
const LONGEST_TEXT = 500;

const HEADINGS = {
  critical: ":red_circle: *Critical*",
  warning: ":large_orange_diamond: *Warning*",
  info: ":information_source: *Advisory*",
  resolved: ":white_check_mark: *Resolved*",
  silenced: ":no_bell: *Silenced, and still open*",
  unwatched: ":grey_question: *No longer watched*",
  downgraded: ":arrow_down: *Less severe, and still open*",
};

function escape(text: string): string {
  const characters = [...text];
  const short = characters.length > LONGEST_TEXT ? `${characters.slice(0, LONGEST_TEXT).join("")}…` : text;
  return short.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

const plain = (text: string) => ({ type: "plain_text", text: escape(text), emoji: false });
const ourMarkup = (text: string) => ({ type: "section", text: { type: "mrkdwn", text, verbatim: true } });

type Group = [AlertChange, ...AlertChange[]];

const link = (url: string, words: string): string => `<${escape(url)}|${escape(words)}>`;

function placeOf(findings: readonly [Alert, ...Alert[]]): (string | false)[] {
  const [{ object, managementCluster, clusters }] = findings;
  if (findings.length === 1) {
    const named = `${clusters.length === 1 ? "Cluster" : "Clusters"} ${listNames(clusters)}`;
    return [`${object} in ${managementCluster}`, clusters.length > 0 && named];
  }
  const names = [...new Set(findings.flatMap((finding) => finding.clusters))];
  const places = [...new Set(findings.map((finding) => finding.managementCluster))];
  return [`Clusters ${listNames(names, NAMED_CLUSTERS)}`, `In ${listNames(places)}`];
}

/** "team: billing, media · env: prod". */
function labelsOf(findings: readonly Alert[]): string {
  const pairs = findings.flatMap(({ subject }) => Object.entries(subject?.labels ?? {}));
  return [...groupById(pairs, ([key]) => key)]
    .map(([key, same]) => `${key}: ${listNames([...new Set(same.map(([, value]) => value))])}`)
    .join(" · ");
}

function blocksOf([{ status, finding }, ...others]: Group, { now, url }: SendContext) {
  const { summary, severity, silence, runbook, evidence, subject } = finding;
  const findings = [finding, ...others.map((other) => other.finding)] as const;
  const isFiring = status === "firing";
  const details = [
    ...placeOf(findings),
    labelsOf(findings),
    isFiring && others.length === 0 && describeImpact(finding, now),
    isFiring && `For ${formatAge(now, finding)}`,
    silence && `${silence.actor}, until ${silence.expiresAt}: ${silence.reason}`,
  ];
  // A link that `escape` would cut short is left out, because it would lead to the wrong place.
  const own =
    isFiring && others.length === 0 ? (subject?.links.filter((it) => it.url.length <= LONGEST_TEXT) ?? []) : [];
  // Triage unfolds the group of the finding that it is asked for.
  const onTriage = `${url}/?finding=${encodeURIComponent(finding.id)}`;
  const heading = [
    HEADINGS[isFiring ? severity : status],
    ...(others.length > 0 ? [`*${link(onTriage, count(countClusters(findings), "cluster"))}*`] : []),
    link(linkTo(finding, url), "Open in Refloat"),
    ...(runbook && isFiring ? [link(runbook, "Runbook")] : []),
  ];
  for (const { name, url } of own)
    if ([...heading, link(url, name)].join(" · ").length <= LONGEST_BLOCK) heading.push(link(url, name));
  return [
    ourMarkup(heading.join(" · ")),
    { type: "section", text: plain(summary) },
    ...(isFiring && evidence[0]?.detail ? [{ type: "context", elements: [plain(evidence[0].detail)] }] : []),
    { type: "context", elements: details.flatMap((detail) => (detail ? plain(detail) : [])) },
  ];
}

const tally = (changes: readonly AlertChange[]): string =>
  [...new Set(changes.map(({ status }) => status))]
    .map((status) => `${changes.filter((change) => change.status === status).length} ${status}`)
    .join(", ");

/** `text` is what a phone's notification shows. */
const message = (text: string, blocks?: unknown[]) => ({
  text: escape(text),
  blocks,
  mrkdwn: false,
  parse: "none",
  unfurl_links: false,
  unfurl_media: false,
});

export const slack: Format = {
  batchSize: 2000,
  groupInterval: minutes(1),
  changes(changes, context) {
    const groups = groupAlike(changes, ({ finding }) => finding, changeKeyOf);
    const rest = groups.slice(SPELLED_OUT).flat();
    const more = `And ${count(rest.length, "more finding")}: ${tally(rest)} · <${escape(context.url)}|Open Refloat>`;
    const lead = groups.slice(0, 1).map((group) => {
      const { object, managementCluster, summary } = group[0].finding;
      const clusters = count(countClusters(group.map(({ finding }) => finding)), "cluster");
      return `${group.length > 1 ? clusters : `${object} in ${managementCluster}`}: ${summary}`;
    });
    return message(`Refloat: ${tally(changes)}. ${lead.join()}`, [
      ...groups.slice(0, SPELLED_OUT).flatMap((group) => blocksOf(group, context)),
      ...(rest.length > 0 ? [ourMarkup(more)] : []),
    ]);
  },
  heartbeat: (interval) => message(`Refloat is alive. It says so every ${formatDuration(interval)}.`),
  probe: () => message("Refloat reaches this channel again. Its History has what opened and closed meanwhile."),
};
