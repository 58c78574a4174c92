// The address of each page. They stand below all the pages, so that any page can link to any other.
import { clusterIdOf } from "@/lib/api/cluster-id";
import type { ClusterId, ObjectMatch } from "@/lib/api/clusters";
import type { Finding } from "@/lib/api/findings";

/** Adds the base path for a plain `<a>` or a request. `Link`, the router and `redirect` add it themselves. */
export const withBasePath = (path: string): string => (process.env.REFLOAT_BASE_PATH ?? "") + path;

/** The tabs of the header, each with the path of its views. A tab opens its first view. */
export const TABS: Record<string, Record<string, string>> = {
  Triage: { Triage: "/" },
  Clusters: { Clusters: "/clusters" },
  Rollouts: { Rollouts: "/rollouts" },
  Moves: { Moves: "/moves" },
  Providers: { Providers: "/providers" },
  History: { Incidents: "/incidents", Activity: "/activity", Report: "/incidents/report" },
};

type Query<Name extends string> = Partial<Record<Name, string>>;

/** An empty field of a form means no filter. */
export const withoutBlanks = (query: object): Record<string, string> =>
  Object.fromEntries(Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : [])));

export function withQuery(path: string, query: object): string {
  const parameters = String(new URLSearchParams(withoutBlanks(query)));
  return parameters ? `${path}?${parameters}` : path;
}

/** A management cluster is named after its context, which may hold anything: an ARN has `:` and `/`. */
export const clusterPath = ({ managementCluster, namespace, name }: ClusterId): string =>
  `/clusters/${[managementCluster, namespace, name].map(encodeURIComponent).join("/")}`;

export const findingAnchor = (findingId: string): string => `finding-${findingId}`;

export const findingPath = (id: ClusterId, findingId: string): string =>
  `${clusterPath(id)}#${findingAnchor(findingId)}`;

/** An object opens in its cluster's tree if that lists it, else on a page of its own. */
export function objectPath({ managementCluster, group, object, cluster }: ObjectMatch): string {
  const key = `${group}/${object}`;
  return cluster
    ? withQuery(clusterPath(clusterIdOf(managementCluster, cluster)), { object: key })
    : withQuery("/object", { managementCluster, key });
}

export const clustersPath = (query: Query<"search" | "state" | "managementCluster" | "labelSelector">): string =>
  withQuery("/clusters", query);

/** Triage with this finding unfolded. */
export const triagePath = ({ id, severity }: Pick<Finding, "id" | "severity">): string =>
  withQuery("/", { finding: id, advisories: severity === "info" ? "true" : undefined });

export const providersPath = (managementCluster: string): string => withQuery("/providers", { managementCluster });

export const incidentPath = (id: string): string => `/incidents/${encodeURIComponent(id)}`;

export const incidentsPath = (
  query: Query<"range" | "from" | "to" | "rule" | "managementCluster" | "cluster" | "labelSelector">,
): string => withQuery("/incidents", query);

export const activityPath = (query: Query<"remedy" | "action">): string => withQuery("/activity", query);

export const rolloutsPath = (query: Query<"to" | "state" | "managementCluster" | "labelSelector">): string =>
  withQuery("/rollouts", query);

export const finishedUpgradesPath = (query: Query<"managementCluster" | "labelSelector">): string =>
  withQuery("/rollouts/finished", query);
