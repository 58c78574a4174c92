// Shared by the rules that quote a provider's log. A tenant may read these words, so they name no Pod or namespace.

import type { Cluster } from "@/lib/capi/model/cluster";
import type { RepeatedError } from "@/lib/capi/analysis/logged-errors";
import type { LoggedError } from "@/lib/capi/cache/log-reading";
import type { Resource } from "@/lib/capi/model/resource";
import { timestamp } from "@/lib/kube/time";
import { cite, type Citation } from "./rule";

const PROBLEMS = {
  forbidden: "Refloat may not read the provider's log",
  failed: "The provider's log could not be read",
  unsure: "The part of the provider's log that was read may lack this object's lines",
};

export const citeLogged = (resource: Resource, { count: times, lastAt, text }: LoggedError): Citation =>
  cite(resource, `Logged ${times > 1 ? `${times} times, last` : "once,"} at ${timestamp(lastAt)}: ${text}`);

export function citeLogProblem({ reader }: Cluster, resource: Resource): Citation[] {
  const problem = reader.logOf(resource)?.problem;
  return problem ? [cite(resource, PROBLEMS[problem])] : [];
}

export const citeRepeated = (cluster: Cluster, error: RepeatedError): Citation[] => [
  citeLogged(error.resource, error),
  ...citeLogProblem(cluster, error.resource),
];

interface LogState {
  state: "has-errors" | "clean" | "unread";
  evidence: Citation[];
}

/** What the log says about an object that waits, and about those below it. */
export function logStateOf(cluster: Cluster, top: Resource, holder: Resource): LogState {
  const errors = top.subtree.flatMap((resource) => {
    const [newest] = cluster.reader.logOf(resource)?.errors ?? [];
    return newest ? [citeLogged(resource, newest)] : [];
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
