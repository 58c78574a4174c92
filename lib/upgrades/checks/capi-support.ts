// The Kubernetes versions that Cluster API supports in workload clusters, from its release notes and from
// https://cluster-api.sigs.k8s.io/reference/versions, both as of v1.14.0.
import { parse } from "semver";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { coreVersionIn } from "@/lib/capi/management/installations";
import { PROVIDER } from "@/lib/capi/names";
import { minorOf } from "@/lib/capi/versions";
import { managementClusterRef } from "@/lib/rules/unreadable";
import { unchecked, warning, type Obstacle } from "./check";

interface Support {
  /** Minor versions of Kubernetes, in the release's first patch. */
  oldest: number;
  newest: number;
  /** The patches that each added the next minor version. */
  addedIn: number[];
  /** For a release that still gets patches: the last that this table knows. */
  knownUpTo?: number;
}

/** What each minor version of Cluster API supports. */
const SUPPORT: Record<number, Support> = {
  5: { oldest: 22, newest: 27, addedIn: [1] },
  6: { oldest: 23, newest: 28, addedIn: [1] },
  7: { oldest: 24, newest: 29, addedIn: [1] },
  8: { oldest: 25, newest: 30, addedIn: [1] },
  9: { oldest: 26, newest: 31, addedIn: [1] },
  10: { oldest: 27, newest: 32, addedIn: [1] },
  11: { oldest: 28, newest: 33, addedIn: [1] },
  12: { oldest: 29, newest: 34, addedIn: [1, 8], knownUpTo: 10 },
  13: { oldest: 30, newest: 35, addedIn: [1], knownUpTo: 4 },
  14: { oldest: 31, newest: 36, addedIn: [], knownUpTo: 0 },
};

/** Nothing enforces this: an unsupported version is untested, and may well fail. So it is a warning. */
export function capiSupport(reader: CacheReader, to: string): Obstacle[] {
  const text = coreVersionIn(reader);
  const installed = parse(text);
  if (!installed) {
    const why = reader.visibility(PROVIDER, "") === "listed" ? "" : `: ${reader.whyUnlisted(PROVIDER, "")}`;
    return [unchecked(`The version of Cluster API cannot be seen${why}`)];
  }
  const about = managementClusterRef(reader.managementCluster);
  const unknown = [unchecked(`Refloat does not know whether Cluster API ${text} supports ${to}`, about)];
  const support = installed.major === 1 ? SUPPORT[installed.minor] : undefined;
  if (!support) return unknown;

  const { oldest, addedIn, knownUpTo = Infinity } = support;
  const newest = support.newest + addedIn.filter((patch) => patch <= installed.patch).length;
  const minor = minorOf(to) ?? 0;
  if (minor >= oldest && minor <= newest) return [];
  if (minor > newest && installed.patch > knownUpTo) return unknown;
  return [warning(`Cluster API ${text} supports Kubernetes v1.${oldest} to v1.${newest}, and not ${to}`, about)];
}
