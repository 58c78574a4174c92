import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { Resource } from "@/lib/capi/model/resource";
import { timesOf } from "@/lib/kube/conditions";
import { isFields } from "@/lib/kube/fields";
import { sameKind } from "@/lib/kube/identity";
import { matchesSelector } from "@/lib/kube/selector";
import { earliest } from "@/lib/kube/time";
import { cite, citeConditions, type Detection } from "../rule";
import type { CustomRule, Match, Scalar } from "./definition";

/** What lies at a path. It runs through lists, so there may be several values. */
function valuesAt(value: unknown, steps: readonly string[]): unknown[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, steps));
  const [step, ...rest] = steps;
  if (step === undefined) return value === null || value === undefined || value === "" ? [] : [value];
  return isFields(value) && Object.hasOwn(value, step) ? valuesAt(value[step], rest) : [];
}

/** YAML reads an unquoted `Off` as false and `1.10` as a number, where the field may well hold that text. */
function equals(found: unknown, wanted: Scalar): boolean {
  if (typeof found !== "string" && typeof found !== "number" && typeof found !== "boolean") return false;
  if (typeof wanted === "boolean") return (wanted ? /^(true|yes|on)$/i : /^(false|no|off)$/i).test(String(found));
  return typeof wanted === "number" && typeof found === "string"
    ? Number(found) === wanted
    : String(found) === String(wanted);
}

const describe = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

/** The evidence that a resource matches, and since when. Nothing if it does not match. */
export function evidenceOf(
  match: Match,
  resource: Resource,
): Pick<Detection, "evidence" | "since" | "undated"> | undefined {
  const { selector, condition, field } = match;
  if (!sameKind(resource, match) || !matchesSelector(selector, resource.object.metadata.labels)) return undefined;

  const conditions = condition
    ? resource
        .conditionsOf(condition.type)
        .filter(
          ({ status, reason = "" }) =>
            condition.status.includes(status) && (condition.reason?.includes(reason) ?? true),
        )
    : [];
  const values = field
    ? valuesAt(resource.object, field.path.split(".")).filter(
        (found) => field.value?.some((it) => equals(found, it)) ?? true,
      )
    : [];
  if ((condition && conditions.length === 0) || (field && values.length === 0)) return undefined;

  const since = earliest(timesOf(conditions));
  return {
    since: since ?? resource.createdAt,
    // Nothing records when a field took its value.
    undated: since === undefined || field !== undefined,
    evidence: [
      ...citeConditions(resource, conditions),
      ...(field ? [cite(resource, `${field.path} is ${[...new Set(values.map(describe))].join(", ")}`)] : []),
    ],
  };
}

/** How many objects pass each part of a rule, so that one which can never match shows where it loses them. */
export function countMatches({ id, match }: CustomRule, reader: CacheReader) {
  const { kind, selector, condition, field } = match;
  const objects = reader.ofKind(match).map((object) => new Resource(object));
  const selected = objects.filter(({ object }) => matchesSelector(selector, object.metadata.labels));
  const reporting = selected.filter(
    (resource) =>
      (!condition || resource.conditionsOf(condition.type).length > 0) &&
      (!field || valuesAt(resource.object, field.path.split(".")).length > 0),
  );
  const matching = reporting.filter((resource) => evidenceOf(match, resource));
  const counts = { objects: objects.length, selected: selected.length, reporting: reporting.length };
  return { rule: id, kind, ...counts, matching: matching.length };
}
