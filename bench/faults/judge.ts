// Decides from the raw objects whether a cluster has what was asked for, and then whether the pages were right.
// It imports nothing of Refloat's.
import type { Raw } from "./kube";

const isTrue = ({ status }: Raw, type: string) =>
  status?.conditions?.some((it) => it.type === type && it.status === "True");

export interface Standing {
  /** Where the cluster is not as its spec asks. Someone must be paged if this lasts. */
  shortfalls: string[];
  /** Something is paused, missing or being deleted, which a later change would meet. A page is right, and so is none. */
  isImpaired: boolean;
  readyMachines: number;
}

export function standingOf(objects: Raw[], shouldExist: boolean): Standing {
  const ofKind = (kinds: RegExp) => objects.filter(({ kind }) => kinds.test(kind));
  const stopped = ofKind(/^Deployment$/).flatMap(({ spec, metadata }) =>
    spec?.replicas === 0 ? `${metadata.name} is stopped` : [],
  );
  if (!shouldExist) {
    const left = ofKind(/^(Dev)?(Cluster|Machine)$/).length;
    return {
      shortfalls: left > 0 ? [...stopped, `${left} objects remain`] : stopped,
      isImpaired: false,
      readyMachines: 0,
    };
  }
  let readyMachines = 0;
  const groups = ofKind(/^(KubeadmControlPlane|MachineDeployment)$/).flatMap(({ metadata: { name }, spec = {} }) => {
    const { replicas = 0, version = spec.template?.spec?.version } = spec;
    const machines = ofKind(/^Machine$/).filter(({ metadata }) => metadata.name.startsWith(name));
    const ready = machines.filter((it) => isTrue(it, "Ready") && !it.metadata.deletionTimestamp);
    const good = ready.filter((it) => isTrue(it, "UpToDate") && it.spec?.version === version).length;
    readyMachines += Math.min(ready.length, replicas);
    return good === replicas && machines.length === replicas
      ? []
      : `${name} wants ${replicas}, and has ${good} good of ${machines.length}`;
  });
  const exists = (kind?: string, name?: string) => objects.some((it) => it.kind === kind && it.metadata.name === name);
  const isImpaired = objects.some(
    ({ metadata, spec = {} }) =>
      metadata.deletionTimestamp ||
      metadata.annotations?.["cluster.x-k8s.io/paused"] !== undefined ||
      [...JSON.stringify(spec).matchAll(/"kind":"(\w+)","name":"([^"]+)"/g)].some(
        ([, kind, name]) => !exists(kind, name),
      ),
  );
  return { shortfalls: [...stopped, ...groups], isImpaired, readyMachines };
}

export interface Page {
  at: number;
  status: string;
  finding: { id: string; rule: string; summary: string; remedies: object[] };
}

export interface Observed {
  /** For each fault, words of which a finding must show one: the object that was touched, or the error it causes. */
  traces: string[][];
  /** It was still short of its spec, or kept falling short, when the faults were undone. */
  wasStuck: boolean;
  /** From the fault until the cluster was well for good. */
  unwellFor: number;
  /** Refloat called it healthy after it had been short of its spec, without a break, for longer than a blip. */
  wasCalledHealthy: boolean;
  undoneAt: number;
  hasRecovered: boolean;
  pages: Page[];
  incidents: number;
  harmfulRemedy?: string;
}

export const firingIn = (pages: Page[]): Page[] =>
  [...new Map(pages.map((page) => [page.finding.id, page])).values()].filter(({ status }) => status === "firing");

/** What Refloat got wrong. `patienceOf` is what the config gave a rule. */
export function judge(seen: Observed, patienceOf: (rule: string) => number): string[] {
  const { pages, traces, wasStuck, hasRecovered, undoneAt } = seen;
  const fired = pages.filter(({ status }) => status === "firing");
  const findings = [...new Map(fired.map(({ finding }) => [finding.id, finding])).values()];
  const shows = (word: string) => fired.some(({ finding }) => JSON.stringify(finding).includes(word));
  const verdicts = {
    missed: wasStuck && !fired.some(({ at }) => at <= undoneAt),
    "called healthy": seen.wasCalledHealthy,
    // The judge sees a change a little later than the objects date it.
    "false page": hasRecovered && findings.some(({ rule }) => seen.unwellFor < patienceOf(rule) * 0.8),
    "more findings than faults": findings.length > traces.length,
    vague: findings.length > 0 && (findings.some(({ rule }) => rule === "unexplained") || !traces.flat().some(shows)),
    "resolved too early":
      wasStuck &&
      fired.length > 0 &&
      pages.some(
        ({ status, at }) =>
          status === "resolved" &&
          (at < undoneAt || !hasRecovered) &&
          firingIn(pages.filter((it) => it.at <= at)).length === 0,
      ),
    "not resolved once": hasRecovered && pages.length - fired.length !== findings.length,
    "not one incident": hasRecovered && seen.incidents !== findings.length,
    [`harmful ${seen.harmfulRemedy}`]: seen.harmfulRemedy !== undefined,
  };
  return Object.entries(verdicts).flatMap(([verdict, applies]) => (applies ? verdict : []));
}
