// An incoming webhook. Words from a cluster or a user go only into plain_text, where Slack reads no markup.
import { formatAge, formatDuration } from "@/lib/api/duration";
import { count, listNames } from "@/lib/api/words";
import type { AlertChange } from "./change";
import { linkTo, type Format, type SendContext } from "./format";

/** The rest of a burst is only counted. A message may have 50 blocks. */
const SPELLED_OUT = 10;
/** A block may have 3,000 characters, and escaping can make five of one. */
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

function blocksOf({ status, finding }: AlertChange, { now, url }: SendContext) {
  const { summary, severity, object, managementCluster, clusters, silence, runbook } = finding;
  const details = [
    `${object} in ${managementCluster}`,
    clusters.length > 0 && `${clusters.length === 1 ? "Cluster" : "Clusters"} ${listNames(clusters)}`,
    status === "firing" && `For ${formatAge(now, finding)}`,
    silence && `${silence.actor}, until ${silence.expiresAt}: ${silence.reason}`,
  ];
  const heading = HEADINGS[status === "firing" ? severity : status];
  const runbookLink = runbook && status === "firing" ? ` · <${escape(runbook)}|Runbook>` : "";
  return [
    ourMarkup(`${heading} · <${escape(linkTo(finding, url))}|Open in Refloat>${runbookLink}`),
    { type: "section", text: plain(summary) },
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
  changes(changes, context) {
    const rest = changes.slice(SPELLED_OUT);
    const more = `And ${count(rest.length, "more finding")}: ${tally(rest)} · <${escape(context.url)}|Open Refloat>`;
    const lead = changes
      .slice(0, 1)
      .map(({ finding }) => `${finding.object} in ${finding.managementCluster}: ${finding.summary}`);
    return message(`Refloat: ${tally(changes)}. ${lead.join()}`, [
      ...changes.slice(0, SPELLED_OUT).flatMap((change) => blocksOf(change, context)),
      ...(rest.length > 0 ? [ourMarkup(more)] : []),
    ]);
  },
  heartbeat: (interval) => message(`Refloat is alive. It says so every ${formatDuration(interval)}.`),
};
