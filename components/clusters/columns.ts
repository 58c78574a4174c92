import type { ClusterSort } from "@/lib/api/vocabulary";

interface Column {
  title: string;
  sort?: ClusterSort;
  /** Its width, and the screens too narrow to show it. */
  layout: string;
}

export const COLUMNS = {
  state: { title: "State", sort: "state", layout: "w-33 pl-4 max-md:w-31 max-md:pr-0" },
  name: { title: "Cluster", sort: "name", layout: "max-md:pr-4 md:w-40" },
  managementCluster: { title: "Managed by", sort: "managementCluster", layout: "w-28 max-lg:hidden" },
  reason: { title: "Why", layout: "max-md:hidden" },
  version: { title: "Version", sort: "version", layout: "w-38 max-lg:hidden" },
  machines: { title: "Machines ready", sort: "machines", layout: "w-42 max-xl:hidden in-data-crowded:hidden" },
  since: { title: "For", sort: "since", layout: "w-30 pr-4 text-right max-md:hidden" },
} satisfies Record<string, Column>;

export const LABEL_LAYOUT = "w-21 truncate max-xl:hidden";

/** With more than two labels, the count of Machines gives way, so that the reason keeps its room. */
export const isCrowded = (labels: readonly string[]): boolean => labels.length > 2;

/** The labels that the config names follow the cluster's name. */
export function columnsWith(labels: readonly string[]): Column[] {
  const { state, name, ...rest } = COLUMNS;
  return [state, name, ...labels.map((title) => ({ title, layout: LABEL_LAYOUT })), ...Object.values(rest)];
}

/** Fixed, so that the list's height follows from its length. On a phone, the reason goes under the name. */
export const ROW_HEIGHTS = { wide: 56, phone: 96 };

/** The same heights as a class, so that the server's rows fit either screen. */
export const ROW_HEIGHT_CLASS = "h-[56px] max-md:h-[96px]";
