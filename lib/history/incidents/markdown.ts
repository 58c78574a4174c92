import type { BlockContent, Heading, List, PhrasingContent } from "mdast";
import { gfmToMarkdown } from "mdast-util-gfm";
import { toMarkdown } from "mdast-util-to-markdown";
import type { Action } from "@/lib/api/actions";
import type { Change } from "@/lib/api/changes";
import { formatDuration, formatMoment } from "@/lib/api/duration";
import { describeChange, describeLead } from "@/lib/api/finding-words";
import {
  chronologyOf,
  describeClusters,
  describeEnding,
  describeFields,
  describeMissingChanges,
  describeOwner,
  describeSilence,
  responseTo,
  type ChronologyEntry,
} from "@/lib/api/incident-words";
import type { Incident, IncidentRecord } from "@/lib/api/incidents";
import { count } from "@/lib/api/words";
import { timestamp } from "@/lib/kube/time";
import type { HandedOver } from "./incident";
import type { Interval } from "./intervals";

// Documents are built as a syntax tree, so the serializer escapes whatever a cluster or a person wrote.

type Inline = PhrasingContent | string | false | undefined;

const phrasing = (parts: readonly Inline[]): PhrasingContent[] =>
  parts.flatMap((part) => (typeof part === "string" ? { type: "text", value: part } : part || []));

const paragraph = (...parts: Inline[]): BlockContent => ({ type: "paragraph", children: phrasing(parts) });

const heading = (depth: Heading["depth"], text: string): BlockContent => ({
  type: "heading",
  depth,
  children: phrasing([text.replace(/\s+/g, " ")]),
});

const code = (value: string): PhrasingContent => ({ type: "inlineCode", value: value.replace(/\s+/g, " ") });

const link = (url: string, text: string): PhrasingContent => ({ type: "link", url, children: phrasing([text]) });

/** Unlike escaped text, a code block keeps its line breaks, and no site turns a URL or an @name in it into a link. */
const verbatim = (value: string): BlockContent => ({ type: "code", lang: "text", value });

const list = (items: readonly BlockContent[][]): List => ({
  type: "list",
  spread: false,
  children: items.map((children) => ({ type: "listItem", spread: false, children })),
});

const section = (title: string, items: readonly BlockContent[][], ifEmpty: string): BlockContent[] => [
  heading(2, title),
  items.length > 0 ? list(items) : paragraph(ifEmpty),
];

/** Control and direction characters would act in a terminal or an editor. A space in their place could start markup. */
const render = (children: BlockContent[]): string =>
  toMarkdown({ type: "root", children }, { bullet: "-", extensions: [gfmToMarkdown()] })
    .replace(/\r\n?/g, "\n")
    .replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, "\uFFFD");

/** The address of an incident's page. */
type UrlOf = (incidentId: string) => string;

function describeOutcome({ result, outcome, at, outcomeAt = at }: Action): string {
  const after = formatDuration(Date.parse(outcomeAt) - Date.parse(at));
  const words = {
    watching: "still under way",
    resolved: `reached its goal after ${after}`,
    "still-stuck": "still stuck afterwards",
    "came-back": `the fault came back after ${after}`,
    unknown: "not known whether it helped",
  };
  return outcome ? `${result}, ${words[outcome]}` : result;
}

const changeItem = (change: Change, since: string): BlockContent[] => [
  paragraph(`${formatMoment(change.at)}, ${describeLead(change, since)}: ${describeChange(change)}`),
  ...(change.fields.length > 0 ? [verbatim(describeFields(change))] : []),
];

const entryItem = ({ at, summary, text, action }: ChronologyEntry): BlockContent[] => [
  paragraph(`${formatMoment(at)}: ${summary}`, action && ` (${describeOutcome(action)})`),
  ...(text ? [verbatim(text)] : []),
];

const silenceItems = ({ silence }: HandedOver): BlockContent[][] =>
  silence
    ? [[paragraph({ type: "strong", children: phrasing([describeSilence(silence)]) }), verbatim(silence.reason)]]
    : [];

function clusterItems({ clusters, clusterCount }: Incident): BlockContent[][] {
  const items = clusters.map(({ managementCluster, namespace, name, labels }) => {
    const pairs = Object.entries(labels).map(([key, value]) => `${key}=${value}`);
    const labelled = pairs.length > 0 ? [": ", code(pairs.join(", "))] : [];
    return [paragraph(code(`${namespace}/${name}`), " in ", code(managementCluster), ...labelled)];
  });
  return clusterCount > clusters.length ? [...items, [paragraph(`and ${clusterCount - clusters.length} more`)]] : items;
}

export function postMortem(record: IncidentRecord, urlOf: UrlOf): string {
  const { id, finding, severity, changes } = record;
  const owner = describeOwner(record);
  const facts = [
    paragraph("Rule ", code(finding.rule), `, at worst ${severity}`),
    paragraph("Cause at ", code(finding.object), " in ", code(finding.managementCluster)),
    paragraph(describeEnding(record)),
    ...(owner ? [paragraph(owner)] : []),
    paragraph(link(urlOf(id), "The incident in Refloat")),
  ];
  const missing = describeMissingChanges(record);
  return render([
    heading(1, record.summary),
    list([...facts.map((fact) => [fact]), ...silenceItems(record)]),
    ...section("Clusters", clusterItems(record), "It held up no cluster."),
    ...section(
      "Evidence at the opening",
      finding.evidence.map(({ object, detail }) => [paragraph(code(object)), verbatim(detail)]),
      "None is on record.",
    ),
    ...section(
      "It came after these changes, which proves no cause",
      changes.map((change) => changeItem(change, finding.since)),
      missing ?? "",
    ),
    ...(missing && changes.length > 0 ? [paragraph(missing)] : []),
    ...section("Timeline", chronologyOf(record).map(entryItem), ""),
  ]);
}

interface Handover {
  period: Interval;
  /** In words, if it covers only part of the fleet. */
  filter?: string;
  records: readonly HandedOver[];
  /** How many incidents there were, of which `records` are the first. */
  total: number;
  notObserved: { name: string; notObservedSeconds: number }[];
}

function handoverItem(record: HandedOver, urlOf: UrlOf): BlockContent[] {
  const { id, finding, severity, openedAt, closedAt } = record;
  const where = [describeClusters(record), finding.managementCluster].filter(Boolean).join(" in ");
  const state = closedAt
    ? `Closed ${formatMoment(closedAt)}. ${describeEnding(record)}`
    : (describeOwner(record) ?? "Nobody has acknowledged it");
  const items = [...silenceItems(record), ...responseTo(record).map(entryItem)];
  return [
    paragraph(link(urlOf(id), record.summary), ` (${severity}, ${where}). Opened ${formatMoment(openedAt)}. ${state}`),
    ...(items.length > 0 ? [list(items)] : []),
  ];
}

export function handover({ period, filter, records, total, notObserved }: Handover, urlOf: UrlOf): string {
  const itemsOf = (isOpen: boolean) =>
    records.filter(({ closedAt }) => !closedAt === isOpen).map((record) => handoverItem(record, urlOf));
  const gaps = notObserved
    .filter(({ notObservedSeconds }) => notObservedSeconds > 0)
    .map(({ name, notObservedSeconds }) => [
      paragraph(code(name), ` for ${formatDuration(notObservedSeconds * 1000)}`),
    ]);
  const silenced = records.filter(({ silence }) => silence).length;
  return render([
    heading(1, `Handover: ${formatMoment(timestamp(period.from))} to ${formatMoment(timestamp(period.to))}`),
    paragraph(
      `${count(total, "incident")}, not counting advisories.`,
      ...(filter ? [" Only ", code(filter), "."] : []),
      total > records.length && ` Only the first ${records.length} are listed.`,
      silenced > 0 && ` ${count(silenced, "that is still open pages", "that are still open page")} nobody.`,
    ),
    ...(gaps.length > 0 ? section("Not observed, so incidents may be missing", gaps, "") : []),
    ...section("Still open", itemsOf(true), "None is listed."),
    ...section("Closed", itemsOf(false), "None is listed."),
  ]);
}
