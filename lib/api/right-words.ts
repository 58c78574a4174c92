import type { Right } from "./identity";
import { listNames } from "./words";

const spell = (patterns: readonly string[], noun: string): string =>
  patterns.includes("*") ? `all ${noun}` : listNames(patterns, Infinity);

/** "an operator of retail in all management clusters". */
export const describeRight = ({ role, namespaces, managementClusters }: Right): string =>
  `${role === "operator" ? "an operator" : "a viewer"} of ${spell(namespaces, "namespaces")} in ${spell(managementClusters, "management clusters")}`;
