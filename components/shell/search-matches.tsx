import { keepPreviousData, queryOptions, useQuery, useQueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { SeverityStatus } from "@/components/findings/finding-marks";
import { ClusterStatus } from "@/components/fleet/cluster-status";
import { get, withTimeout } from "@/components/live/api";
import { fetchView, useView } from "@/components/live/use-view";
import { clusterPath, clustersPath, objectPath, triagePath } from "@/components/paths";
import { Name, shortObject, splitObject } from "@/components/ui/text";
import type { ObjectMatch, ObjectSearchResult } from "@/lib/api/clusters";
import type { SearchView } from "@/lib/api/views";
import { count } from "@/lib/api/words";

type SearchAnswer = SearchView & ObjectSearchResult;

const TYPING_PAUSE_MS = 120;

/** Objects are searched by a request and not in a live view, because the server reads every object for it. */
const objectsQuery = (text: string) =>
  queryOptions({
    queryKey: ["objects", text],
    async queryFn({ signal }) {
      // The next letter aborts this one before it is sent.
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      signal.throwIfAborted();
      return get("/api/v1/search", { text }, withTimeout(signal));
    },
    gcTime: 0,
  });

/** `shown` may be about an earlier text. `answer` is about this one, and `fetchAnswer` waits for it. */
export function useSearch(text: string) {
  const client = useQueryClient();
  const request = { view: "search", text } as const;
  const enabled = text !== "";
  const view = useView(request, { enabled, keepPrevious: true });
  const objects = useQuery({ ...objectsQuery(text), enabled, placeholderData: enabled ? keepPreviousData : undefined });
  const shown = enabled && view.data ? { objects: [], hasMore: false, ...view.data, ...objects.data } : undefined;
  const isCurrent = !view.isPlaceholderData && objects.isSuccess && !objects.isPlaceholderData;

  async function fetchAnswer(): Promise<SearchAnswer> {
    const [first, second] = await Promise.all([fetchView(request), client.fetchQuery(objectsQuery(text))]);
    return { ...first, ...second };
  }

  return { shown, answer: isCurrent ? shown : undefined, error: view.error ?? objects.error, fetchAnswer };
}

export interface Match {
  path: string;
  title: ReactNode;
  managementCluster: string;
  /** A namespace or an object. */
  within: string;
  status: ReactNode;
}

const FIELDS = { node: "Node", address: "Address", providerID: "Provider ID" };
const OBJECTS_SHOWN = 5;

/** A cluster's objects are named after it. So beside matching clusters, only an exact match of another name is listed. */
function objectsOf({ objects, clusters }: SearchAnswer): ObjectMatch[] {
  const isNews = ({ exact, value }: ObjectMatch) => exact && !clusters.some(({ name }) => name === value);
  return (clusters.length > 0 ? objects.filter(isNews) : objects).slice(0, OBJECTS_SHOWN);
}

function toMatch(match: ObjectMatch): Match {
  const { managementCluster, object, cluster, field, value } = match;
  const { kind, name } = splitObject(object);
  return {
    path: objectPath(match),
    title: (
      <>
        <Name className="font-semibold">{name}</Name>
        {field !== "name" && <Name className="text-xs">{`${FIELDS[field]} ${value}`}</Name>}
      </>
    ),
    managementCluster,
    within: cluster ?? object.split("/")[1] ?? "",
    status: <span className="block max-w-36 truncate text-xs text-muted">{kind}</span>,
  };
}

export const matchesOf = (answer: SearchAnswer): Match[] => [
  ...answer.clusters.map((cluster) => ({
    path: clusterPath(cluster),
    title: <Name className="font-semibold">{cluster.name}</Name>,
    managementCluster: cluster.managementCluster,
    within: cluster.namespace,
    status: <ClusterStatus cluster={cluster} />,
  })),
  ...objectsOf(answer).map(toMatch),
  ...answer.findings.map((finding) => ({
    path: triagePath(finding),
    title: <span className="line-clamp-2 wrap-anywhere">{finding.summary}</span>,
    managementCluster: finding.managementCluster,
    within: shortObject(finding.object),
    status: <SeverityStatus severity={finding.severity} />,
  })),
];

/** Where Enter leads while nothing is highlighted, and the words that say so. */
export function outcomeOf(search: string, view: SearchAnswer | undefined): { path: string; hint: string } {
  const list = clustersPath({ search });
  if (!view) return { path: list, hint: "Searching…" };
  const {
    meant,
    clusterCount,
    findings: [finding],
  } = view;
  const [object] = objectsOf(view);
  const opensObject = object && { path: objectPath(object), hint: `Enter opens ${shortObject(object.object)}` };
  if (meant) return { path: clusterPath(meant), hint: `Enter opens ${meant.name}` };
  if (clusterCount > 0) return { path: list, hint: `Enter lists all ${count(clusterCount, "cluster")}` };
  if (opensObject && (object.exact || !finding)) return opensObject;
  if (finding) return { path: triagePath(finding), hint: "Enter opens the first finding" };
  return { path: list, hint: "No cluster or finding matches, nor any object" };
}

/** Says which kinds of match the list has had to leave out. The hint for Enter gives the number of clusters. */
export function describeOmitted(answer: SearchAnswer): string | undefined {
  const { clusters, objects, hasMore, findings, findingCount } = answer;
  const omitted = [
    ...(clusters.length === 0 && (hasMore || objects.length > OBJECTS_SHOWN) ? ["objects"] : []),
    ...(findingCount > findings.length ? ["findings"] : []),
  ];
  return omitted.length > 0 ? `More ${omitted.join(" and ")} match: type more to narrow them` : undefined;
}
