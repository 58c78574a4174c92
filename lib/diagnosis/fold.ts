import { compareText } from "@/lib/api/words";
import { objectKey } from "@/lib/kube/identity";
import { CAUSES, ECHOES } from "./causes";
import type { Suspicion } from "./suspicion";

/** A suspicion at one moment. */
export interface Standing {
  suspicion: Suspicion;
  since: number;
  dueAt: number;
  isDue: boolean;
  /** Its evidence cannot be read, so this is how it last stood. */
  stale: boolean;
  /** It was a finding when it was last judged. */
  wasOpen?: boolean;
  /** It comes from a wider scope, and holds up the whole cluster. */
  isOuter?: boolean;
}

const CAUSE_BY_RULE = new Map(CAUSES.map((cause, rank) => [cause.rule, { ...cause, rank }]));

const rankOf = ({ suspicion }: Standing): number => CAUSE_BY_RULE.get(suspicion.rule)?.rank ?? CAUSES.length;

/** Within one rule the object nearer the Cluster comes first, so that two can never explain each other. */
const byOrderOfCauses = (a: Standing, b: Standing): number =>
  rankOf(a) - rankOf(b) ||
  a.suspicion.lineage.length - b.suspicion.lineage.length ||
  compareText(a.suspicion.key, b.suspicion.key);

function touches(cause: Standing, symptom: Suspicion): boolean {
  const { reach, lineage, blinds } = cause.suspicion;
  if (cause.isOuter) return true;
  const keys = symptom.lineage.map(objectKey);
  if (keys.some((key) => reach.includes(key))) return true;
  if (Array.isArray(blinds) && Array.isArray(symptom.blinds)) {
    return symptom.blinds.every(({ group, kind }) => blinds.some((own) => own.group === group && own.kind === kind));
  }
  return ECHOES.includes(symptom.rule) && lineage.some((ancestor) => objectKey(ancestor) === keys[0]);
}

/** A cause that is not due yet holds back what follows from it, but cannot close a finding that was there before it. */
function couldFollow(cause: Standing, { dueAt, wasOpen, suspicion }: Standing, freezes = false): boolean {
  if (dueAt >= cause.since || (suspicion.undated && !wasOpen)) return true;
  // A move finds its cluster's pause older than its own last step, and an echo says nothing of its own.
  return (
    cause.isDue &&
    (!freezes || suspicion.rule === "paused" || ECHOES.includes(suspicion.rule) || suspicion.blinds !== undefined)
  );
}

function explains(cause: Standing, symptom: Standing): boolean {
  const declared = CAUSE_BY_RULE.get(cause.suspicion.rule);
  if (!declared?.explains.includes(symptom.suspicion.rule) || !cause.suspicion.holdsUp) return false;
  if (cause.suspicion.id === symptom.suspicion.id || (symptom.stale && !cause.stale)) return false;
  return couldFollow(cause, symptom, declared.freezes) && touches(cause, symptom.suspicion);
}

/** For each standing that is a symptom, its root cause. */
export function fold(standings: readonly Standing[]): Map<Standing, Standing> {
  const roots = new Map<Standing, Standing>();
  const ordered = standings.toSorted(byOrderOfCauses);
  const causes = ordered.filter(({ suspicion }) => CAUSE_BY_RULE.has(suspicion.rule));
  for (const symptom of ordered) {
    if (symptom.isOuter) continue;
    const found = causes.filter((cause) => explains(cause, symptom) && byOrderOfCauses(cause, symptom) < 0);
    const candidates = found.map((cause) => roots.get(cause) ?? cause);
    const root = candidates.find(({ isDue }) => isDue) ?? candidates[0];
    if (root) roots.set(symptom, root);
  }
  return roots;
}
