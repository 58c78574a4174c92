import {
  createSerializer,
  parseAsBoolean,
  parseAsInteger,
  parseAsString,
  parseAsStringLiteral,
  type inferParserType,
} from "nuqs/server";
import { labelSelectorUrl, validSelector } from "@/components/fleet/label-selector-url";
import type { Finding } from "@/lib/api/findings";
import type { FindingGroup, FindingRow, TriageView } from "@/lib/api/views";
import { SEVERITIES } from "@/lib/api/vocabulary";
import type { ViewRequest } from "@/server/features/queries";

export const ROWS_AT_FIRST = 30;
export const MOST_ROWS = 1000;

export const triageUrl = {
  /** The id of the finding that is unfolded. */
  finding: parseAsString,
  /** The key of the group that is unfolded. */
  group: parseAsString,
  managementCluster: parseAsString.withDefault(""),
  severity: parseAsStringLiteral(SEVERITIES),
  rule: parseAsString.withDefault(""),
  ...labelSelectorUrl,
  advisories: parseAsBoolean.withDefault(false),
  silenced: parseAsBoolean.withDefault(false),
  limit: parseAsInteger.withDefault(ROWS_AT_FIRST),
};

type TriageUrl = inferParserType<typeof triageUrl>;

/** Triage with this finding unfolded. */
export const triagePath = ({ id, severity }: Pick<Finding, "id" | "severity">): string =>
  createSerializer(triageUrl)("/", { finding: id, advisories: severity === "info" });

export const NO_FILTER = { managementCluster: null, severity: null, rule: null, labelSelector: null };

export const isFiltered = ({ managementCluster, severity, rule, labelSelector }: TriageUrl): boolean =>
  [managementCluster, severity, rule, labelSelector].some(Boolean);

export const triageRequest = ({ limit = ROWS_AT_FIRST, ...filter }: Partial<TriageUrl> = {}) =>
  ({
    view: "triage",
    limit: Math.min(Math.max(limit, 1), MOST_ROWS),
    managementCluster: filter.managementCluster || undefined,
    severity: filter.severity ?? undefined,
    rule: filter.rule || undefined,
    labelSelector: validSelector(filter.labelSelector ?? ""),
  }) satisfies ViewRequest;

export const membersRequest = ({ members }: FindingGroup) =>
  ({ view: "findingsById", ids: members.map(({ id }) => id) }) satisfies ViewRequest;

/** No id is this long, so one that is cut is just as unknown. */
export const findingRequest = (id: string) => ({ view: "finding", id: id.slice(0, 100) }) satisfies ViewRequest;

export const rowsOf = ({ findings, pending, silenced, advisories }: TriageView): FindingRow[] => [
  ...findings,
  ...pending,
  ...silenced,
  ...advisories,
];

/** Whether the row is that finding's, or its group's. */
export const holds = (row: FindingRow, id: string | null): boolean =>
  (row.group?.members ?? [row]).some((member) => member.id === id);

export const isAmongRows = (triage: TriageView, id: string): boolean => rowsOf(triage).some((row) => holds(row, id));

/** A link to one of its findings unfolds a group too. */
export const isUnfolded = (row: FindingRow, { group, finding }: TriageUrl): boolean =>
  row.group?.key === group || holds(row, finding);
