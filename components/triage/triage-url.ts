import { parseAsBoolean, parseAsInteger, parseAsString, parseAsStringLiteral } from "nuqs/server";
import { defineList, FLEET_FILTERS, parseAsText, type UrlOf } from "@/components/list/define-list";
import type { FindingGroup, FindingRow, TriageView } from "@/lib/api/views";
import { SEVERITIES } from "@/lib/api/vocabulary";
import type { ViewRequest } from "@/server/features/queries";

export const ROWS_AT_FIRST = 30;
export const MOST_ROWS = 1000;

export const triageList = defineList({
  filters: { ...FLEET_FILTERS, severity: parseAsStringLiteral(SEVERITIES), rule: parseAsText },
  state: {
    /** The id of the finding that is unfolded. */
    finding: parseAsString,
    /** The key of the group that is unfolded. */
    group: parseAsString,
    advisories: parseAsBoolean.withDefault(false),
    silenced: parseAsBoolean.withDefault(false),
    limit: parseAsInteger.withDefault(ROWS_AT_FIRST),
  },
});

type TriageUrl = UrlOf<typeof triageList>;

export const triageRequest = (url: TriageUrl) =>
  ({
    view: "triage",
    limit: Math.min(Math.max(url.limit, 1), MOST_ROWS),
    ...triageList.filterOf(url),
  }) satisfies ViewRequest;

export const membersRequest = ({ members }: FindingGroup) =>
  ({ view: "findingsById", ids: members.map(({ id }) => id) }) satisfies ViewRequest;

/** An id from the URL is cut to what the server accepts. No finding's id is that long. */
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
