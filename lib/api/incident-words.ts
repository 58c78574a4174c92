// What an incident's page and its Markdown export both say.
import { AUDIT_LABELS } from "./action-labels";
import type { Action } from "./actions";
import type { Change } from "./changes";
import { formatDuration, formatMoment } from "./duration";
import { describeChange, describeValues } from "./finding-words";
import type { Incident, IncidentRecord, IncidentUpdate } from "./incidents";
import type { MaintenanceWindow, SilenceMark } from "./silences";
import type { Ending, IncidentUpdateType, Severity } from "./vocabulary";
import { compareText, count, listNames } from "./words";

export const ENDING_WORDS: Record<Ending, string> = {
  cleared: "Recovered",
  folded: "Folded",
  unwatched: "Ended unseen",
  unreported: "Rule off",
};

const UPDATE_WORDS: Record<IncidentUpdateType, string> = {
  acknowledge: "acknowledged it",
  take: "took it",
  release: "handed it back",
  note: "noted",
};

const describeUpdate = ({ actor, type }: IncidentUpdate): string => `${actor} ${UPDATE_WORDS[type]}`;

export function describeOwner({ assignee, acknowledgedBy }: Pick<Incident, "assignee" | "acknowledgedBy">) {
  return assignee ? `Taken by ${assignee}` : acknowledgedBy && `Acknowledged by ${acknowledgedBy}`;
}

export function describeClusters({ clusters, clusterCount }: Incident): string {
  const names = [...new Set(clusters.map(({ namespace, name }) => `${namespace}/${name}`))];
  return clusterCount > 3 ? count(clusterCount, "cluster") : listNames(names);
}

function describeStateAfter({ clusters, clusterCount }: Incident): string {
  const states = clusters.flatMap(({ stateAfter }) => stateAfter ?? []);
  if (states.length === 0) return "";
  if (clusterCount === 1)
    return states[0] === "deleted" ? " The cluster had been deleted." : ` The cluster was then ${states[0]}.`;
  const tally = [...new Set(states)].map((state) => `${states.filter((it) => it === state).length} ${state}`);
  const unlisted = clusterCount - clusters.length;
  const rest = unlisted > 0 ? ` That says nothing about its ${count(unlisted, "other cluster")}.` : "";
  return ` Of ${count(states.length, "cluster")}, that left ${listNames(tally, 6)}.${rest}`;
}

/** Only `cleared` is a recovery that Refloat has seen. */
export function describeEnding(incident: Incident): string {
  const { finding, closedAt, ending } = incident;
  if (!closedAt || !ending) return "It is still open.";
  const lasted = formatDuration(Date.parse(closedAt) - Date.parse(finding.since));
  return {
    cleared: `Fresh data no longer showed the fault, ${finding.sinceIsLowerBound ? "at most " : ""}${lasted} after it began.${describeStateAfter(incident)}`,
    unwatched: `The fault went while Refloat was not watching, so it lasted at most ${lasted}.${describeStateAfter(incident)}`,
    folded: "This is no recovery: the fault remained, as a symptom of another finding.",
    unreported: "This is no recovery: its rule was turned off or removed, and the fault may remain.",
  }[ending];
}

const NO_CHANGE: Record<IncidentRecord["watchedBefore"], string> = {
  all: "No change is on record shortly before it.",
  part: "Refloat was not watching for part of the hour before it, so changes may be missing.",
  none: "Refloat was not watching in the hour before it, so it does not know what changed.",
};

/** Undefined if the list of changes before an incident says it all. */
export const describeMissingChanges = ({
  changes,
  watchedBefore,
}: Pick<IncidentRecord, "changes" | "watchedBefore">) =>
  changes.length > 0 && watchedBefore === "all" ? undefined : NO_CHANGE[watchedBefore];

export const describeSilence = ({ actor, expiresAt, maintenance }: SilenceMark): string =>
  `It pages nobody until ${formatMoment(expiresAt)}: ${maintenance ? "in maintenance, planned" : "silenced"} by ${actor}`;

export interface ChronologyEntry {
  at: string;
  summary: string;
  severity?: Severity;
  /** What a person wrote, or the values that a change set. */
  text?: string;
  action?: Action;
}

function windowEntry({ actor, reason, startsAt, endsAt, severity }: MaintenanceWindow): ChronologyEntry {
  const silenced = severity === "critical" ? "every finding" : `findings up to ${severity}`;
  const summary = `Maintenance window by ${actor} until ${formatMoment(endsAt)}, which silences ${silenced}`;
  return { at: startsAt, summary, text: reason };
}

function actionEntry(action: Action): ChronologyEntry {
  const { at, actor, remedy, object, reason, until } = action;
  const summary = `${AUDIT_LABELS[remedy] ?? remedy} on ${object}, by ${actor}`;
  return { at, summary: until ? `${summary}, until ${formatMoment(until)}` : summary, text: reason, action };
}

export const describeFields = ({ fields }: Change): string =>
  fields.map((field) => `${field.field}: ${describeValues(field)}`).join("\n");

/** To the second, as most of these times are, so that the given order decides among those of one second. */
const inOrder = (entries: ChronologyEntry[]): ChronologyEntry[] =>
  entries.sort((a, b) => compareText(a.at.slice(0, 19), b.at.slice(0, 19)));

/** What people and programs did while the fault lasted, the oldest first. */
export const responseTo = (
  record: Pick<IncidentRecord, "windows" | "updates" | "actions" | "laterChanges">,
): ChronologyEntry[] =>
  inOrder([
    ...record.windows.map(windowEntry),
    ...record.updates.map((update) => ({ at: update.at, summary: describeUpdate(update), text: update.text })),
    ...record.actions.map(actionEntry),
    ...record.laterChanges.map((change) => ({
      at: change.at,
      summary: describeChange(change),
      text: describeFields(change),
    })),
  ]);

/** All that happened from the fault's start to the incident's end, the oldest first. */
export function chronologyOf(record: IncidentRecord): ChronologyEntry[] {
  const { finding, revisions, notObserved, closedAt } = record;
  const began = finding.sinceIsLowerBound ? "The fault began at this time or later" : "The fault began";
  return inOrder([
    { at: finding.since, summary: began },
    ...revisions.map(({ at, severity, summary }, index) => {
      const before = revisions[index - 1]?.severity;
      const lead = !before ? `Opened as ${severity}` : before === severity ? "Reworded" : `Became ${severity}`;
      return { at, severity, summary: `${lead}: ${summary}` };
    }),
    ...notObserved.map(({ since, until }) => ({
      at: since,
      summary: `Refloat was not watching until ${formatMoment(until)}, so changes may be missing`,
    })),
    ...responseTo(record),
    ...(closedAt ? [{ at: closedAt, summary: `Closed. ${describeEnding(record)}` }] : []),
  ]);
}
