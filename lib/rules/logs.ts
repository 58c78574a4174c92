// Shared by the rules that quote a provider's log. A tenant may read these words, so they name no Pod or namespace.

import { turnOf } from "@/lib/capi/analysis/event-errors";
import type { RepeatedError } from "@/lib/capi/analysis/logged-errors";
import type { LoggedError } from "@/lib/capi/cache/log-reading";
import { controllersOf, reconciles } from "@/lib/capi/management/controllers";
import type { Cluster } from "@/lib/capi/model/cluster";
import type { Resource } from "@/lib/capi/model/resource";
import { timestamp } from "@/lib/kube/time";
import { cite, type Citation, type Detection } from "./rule";

const PROBLEMS = {
  forbidden: "Refloat may not read the provider's log: it lacks the right to get pods/log in the provider's namespace",
  failed: "The provider's log could not be read",
  unsure: "The part of the provider's log that was read may lack this object's lines",
};

const citeLogged = (resource: Resource, { count: times, lastAt, text }: LoggedError): Citation => ({
  ...cite(resource, `Logged ${times > 1 ? `${times} times, last` : "once,"} at ${timestamp(lastAt)}: ${text}`),
  message: text,
});

/** Where to read a log that Refloat has not read. A tenant who may not see the Deployment gets neither part. */
export function howToReadLog({ reader }: Cluster, resource: Resource): Pick<Detection, "evidence" | "commands"> {
  const controller = controllersOf(reader, resource).find((it) => reconciles(it, resource.object));
  if (!controller) return { evidence: [] };
  const { ref } = controller;
  return {
    evidence: [cite(ref, `Its log has the lines about ${resource.name}`)],
    commands: [["logs", `deployment/${ref.name}`, `--namespace=${ref.namespace}`, "--all-containers", "--since=1h"]],
  };
}

export function citeLogProblem({ reader }: Cluster, resource: Resource): Citation[] {
  const problem = reader.logOf(resource)?.problem;
  return problem ? [cite(resource, PROBLEMS[problem])] : [];
}

/** What a detection takes from an error that the log repeats. */
export const seenInLog = (cluster: Cluster, error: RepeatedError) => ({
  since: error.firstAt,
  occurrences: error.count,
  until: error.until,
  evidence: [citeLogged(error.resource, error), ...citeLogProblem(cluster, error.resource)],
});

export interface LogState {
  state: "has-errors" | "clean" | "unread";
  evidence: Citation[];
}

/** What the log says about an object that waits, and about those below it. */
export function logStateOf(cluster: Cluster, top: Resource, holder: Resource): LogState {
  const errors = top.subtree.flatMap((resource) => {
    const [newest] = cluster.reader.logOf(resource)?.errors ?? [];
    return newest && newest.lastAt > turnOf(cluster, resource) ? [citeLogged(resource, newest)] : [];
  });
  const problems = citeLogProblem(cluster, holder);
  if (errors.length > 0) return { state: "has-errors", evidence: [...errors, ...problems] };
  const { since } = cluster.reader.logOf(holder) ?? {};
  if (since === undefined || problems.length > 0) return { state: "unread", evidence: problems };
  return {
    state: "clean",
    evidence: [cite(holder, `The provider has logged no error on it since ${timestamp(since)}`)],
  };
}

/** Cite these first, so that the summary ends in the logged error. */
export const loggedErrorsIn = (log: LogState | undefined): Citation[] =>
  log?.state === "has-errors" ? log.evidence : [];
