import type { ClusterSort } from "@/lib/api/vocabulary";

interface Column {
  title: string;
  sort?: ClusterSort;
  /** Its width, and the screens too narrow to show it. */
  layout: string;
}

export const COLUMNS = {
  state: { title: "State", sort: "state", layout: "w-33 pl-4" },
  name: { title: "Cluster", sort: "name", layout: "max-md:pr-4 md:w-48" },
  managementCluster: { title: "Managed by", sort: "managementCluster", layout: "w-32 max-md:hidden" },
  reason: { title: "Why", layout: "max-md:hidden" },
  version: { title: "Version", sort: "version", layout: "w-42 max-lg:hidden" },
  machines: { title: "Machines ready", sort: "machines", layout: "w-42 max-xl:hidden" },
  since: { title: "For", sort: "since", layout: "w-36 pr-4 text-right max-md:hidden" },
} satisfies Record<string, Column>;

export const COLUMN_LIST: Column[] = Object.values(COLUMNS);

/** Fixed, so that the list's height follows from its length. */
export const ROW_HEIGHT = 56;
