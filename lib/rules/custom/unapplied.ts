import { listNames } from "@/lib/api/words";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { sameKind, type GroupKind } from "@/lib/kube/identity";
import { CRD, kindDefinedBy } from "@/lib/kube/kinds";
import { findUnknownField } from "@/lib/kube/status-schema";
import { cite, defineRule, type Detection, type Rule } from "../rule";
import { managementClusterRef, READ_FAILURES, unreadable } from "../unreadable";
import type { CustomRule, Match } from "./definition";

type Obstacle = Pick<Detection, "since" | "severity" | "advice"> & { why: string; detail: string };

function obstacleTo(kind: GroupKind, { syncStatus }: CacheReader): Obstacle | undefined {
  const statuses = syncStatus.kinds.filter((status) => sameKind(status, kind));
  if (statuses.length === 0) {
    return {
      since: undefined,
      severity: "info",
      why: "is not visible",
      detail: `The source has no kind ${kind.kind} in the group ${kind.group}`,
      advice:
        "Check the rule's group and kind, which are case-sensitive. On a live source, check that the kind's CRD is installed. In a dump, include the kind or its CRD.",
    };
  }
  // A kind that the built-in rules need has its own finding already.
  const failed = statuses.filter(({ state, optional }) => state === "failed" && optional);
  if (failed.length === 0) return undefined;
  const { cause = "error", message = "", since } = failed[0]?.problem ?? {};
  const namespaces = failed.flatMap(({ namespace }) => namespace ?? []);
  return {
    since,
    why: "cannot be read",
    detail: namespaces.length > 0 ? `In ${listNames(namespaces)}: ${message}` : message,
    advice: READ_FAILURES[cause].advice,
  };
}

/** An API server drops a field that its CRD does not name, so no object can have one. */
function misspeltField({ field, ...kind }: Match, reader: CacheReader): Obstacle | undefined {
  if (!field) return undefined;
  for (const crd of reader.ofKind(CRD)) {
    const defined = kindDefinedBy(crd);
    if (!defined || !sameKind(defined, kind)) continue;
    // A dump may hold the objects in any version.
    const unknown = findUnknownField(crd, field.path, reader.syncStatus.isDump ? undefined : defined.version);
    if (!unknown) continue;
    const { version, parent, known } = unknown;
    return {
      since: undefined,
      why: `has no field ${field.path}`,
      detail: `In version ${version} of its CRD, ${parent} has ${known.length > 0 ? listNames(known, 40) : "no fields"}`,
      advice: "Correct the rule's path, which is case-sensitive. A live source is read in the version that it stores.",
    };
  }
}

/** A rule whose kind is not read, or has no such field, finds nothing, and that must not pass for good news. */
export const unapplied = ({ id, match }: CustomRule): Rule =>
  defineRule({
    id: unreadable.id,
    scope: "management",
    severity: "warning",
    patience: 0,
    readsSyncStatus: true,
    detect(reader) {
      if (reader.syncStatus.state !== "connected") return [];
      const obstacle = obstacleTo(match, reader) ?? misspeltField(match, reader);
      if (!obstacle) return [];
      const { why, detail, ...rest } = obstacle;
      const object = managementClusterRef(reader.managementCluster);
      const summary = `${match.kind} ${why} in ${reader.managementCluster}, so the rule ${id} is not applied`;
      return [{ ...rest, object, groupKey: id, nonBlocking: true, summary, evidence: [cite(object, detail)] }];
    },
  });
