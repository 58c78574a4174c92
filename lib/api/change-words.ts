import type { Change, FieldChange } from "./changes";
import { formatDuration } from "./duration";
import { listNames } from "./words";

/** "argocd-controller changed ClusterClass/web spec.patches". */
export function describeChange({ manager, operation, object, fields }: Change): string {
  const name = object.replace(/\/[^/]*\//, "/");
  if (operation === "delete") return `${name} was deleted`;
  const paths = listNames(fields.map(({ field }) => field));
  return manager ? `${manager} changed ${name} ${paths}` : `${name} ${paths} changed`;
}

export const describeValues = ({ from = "unset", to = "unset", valuesWithheld }: FieldChange): string =>
  valuesWithheld ? "values not recorded" : `${from} → ${to}`;

/** A change may be dated after a start that is known only roughly. */
export function describeLead({ at }: Change, startedAt: string): string {
  const lead = Date.parse(startedAt) - Date.parse(at);
  return lead > 0 ? `${formatDuration(lead)} before` : "at about the same time";
}
