import { describeGap, gapsOf, type Gap } from "@/lib/capi/analysis/gaps";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import type { Cluster } from "@/lib/capi/model/cluster";
import { isPart } from "@/lib/capi/model/parts";
import { CLUSTER } from "@/lib/capi/names";
import type { GroupKind, ObjectRef } from "@/lib/kube/identity";
import { CRD } from "@/lib/kube/kinds";
import { unreadableKindsOf, type KindSyncStatus, type ReadFailure, type ReadProblem } from "@/lib/kube/sync-status";
import { minutes } from "@/lib/kube/time";
import { cite, defineRule, type Detection } from "./rule";

/** For each cause: what it is in a few words, and what to do. */
export const READ_FAILURES: Record<ReadFailure, { words: string; advice: string }> = {
  unreachable: {
    words: "its API server is unreachable",
    advice: "Check the network path to the API server, and that it runs.",
  },
  timeout: {
    words: "its API server does not answer in time",
    advice: "Check the load on the API server and etcd, and the network path to them.",
  },
  tls: {
    words: "its certificate is not trusted",
    advice:
      "Check the certificate authority and the server name in the kubeconfig, and that no certificate has expired.",
  },
  credentials: {
    words: "no credentials could be obtained",
    advice: "Run the kubeconfig's credential plugin by hand, or check its token and certificate files.",
  },
  unauthorized: { words: "it rejects Refloat's credentials", advice: "Renew the credentials in the kubeconfig." },
  forbidden: {
    words: "Refloat lacks permission",
    advice:
      "Grant Refloat get, list and watch on these kinds, or name the namespaces that it may read in refloat.yaml.",
  },
  "conversion-webhook": {
    words: "a conversion webhook fails",
    advice: "Bring back the provider that serves the webhook named in the message.",
  },
  "no-cluster-api": {
    words: "Cluster API is not installed there",
    advice: "Choose the context of a management cluster with --context.",
  },
  error: { words: "its API server answers with an error", advice: "Read the message, and the API server's log." },
};

/** Not a Kubernetes kind: it stands for the management cluster as a whole. */
export const managementClusterRef = (name: string): ObjectRef => ({
  group: "refloat.io",
  kind: "ManagementCluster",
  namespace: "",
  name,
});

const definitionOf = ({ plural, group }: KindSyncStatus): ObjectRef => ({
  ...CRD,
  namespace: "",
  name: `${plural}.${group}`,
});

const readAgain = (managementCluster: string, cause: ReadFailure): Detection["onceCleared"] => ({
  summary: `Management cluster ${managementCluster} is read again, after repeated outages`,
  advice: READ_FAILURES[cause].advice,
});

function wholly({ managementCluster }: CacheReader, { cause, message, since }: ReadProblem): Detection {
  const object = managementClusterRef(managementCluster);
  return {
    object,
    since,
    severity: cause === "no-cluster-api" ? "warning" : "critical",
    summary: `Management cluster ${managementCluster} cannot be read: ${READ_FAILURES[cause].words}`,
    evidence: [cite(object, message)],
    advice: `${READ_FAILURES[cause].advice} Until then its clusters are unknown, and its findings are the last that were seen.`,
    onceCleared: readAgain(managementCluster, cause),
    marksUnknown: "everything",
  };
}

function partly({ managementCluster }: CacheReader, kind: KindSyncStatus): Detection {
  const { cause = "error", message = "", since } = kind.problem ?? {};
  const why = `cannot be read in ${managementCluster}: ${READ_FAILURES[cause].words}`;
  return {
    object: definitionOf(kind),
    owner: managementClusterRef(managementCluster),
    groupKey: cause,
    since,
    summary: { one: `${kind.kind} ${why}`, many: `{n} kinds ${why}` },
    evidence: [cite(definitionOf(kind), message)],
    advice: `${READ_FAILURES[cause].advice} Until then the clusters that use these kinds are unknown.`,
    onceCleared: readAgain(managementCluster, cause),
    marksUnknown: [kind],
  };
}

/** Only a dump can have no Cluster. Without this finding, its empty list would look like a healthy fleet. */
function withoutClusters({ managementCluster }: CacheReader): Detection {
  const object = managementClusterRef(managementCluster);
  return {
    object,
    since: undefined,
    severity: "info",
    summary: `No Cluster is visible in ${managementCluster}, so no cluster was diagnosed`,
    evidence: [cite(object, "The source lists clusters.cluster.x-k8s.io in no namespace")],
    advice:
      "Include that kind in the dump, by its full name: other projects have a Cluster too. refloat snapshot takes all that is needed.",
  };
}

export const unreadable = defineRule({
  id: "unreadable",
  scope: "management",
  severity: "warning",
  explains: ["generic"],
  tenantSummary: "The management cluster cannot be read in full",
  // Its clusters are unknown at once. Only the page waits.
  patience: minutes(2),
  readsSyncStatus: true,
  detect(reader) {
    const { problem, state } = reader.syncStatus;
    if (state === "lost" && problem) return [wholly(reader, problem)];
    const hasParts = ({ namespace, name }: { namespace: string; name: string }) =>
      reader.membersOf(namespace, name).some(isPart);
    return [
      ...unreadableKindsOf(reader.syncStatus).map((kind) => partly(reader, kind)),
      ...(reader.syncStatusOf(CLUSTER) || reader.namedClusters().some(hasParts) ? [] : [withoutClusters(reader)]),
    ];
  },
});

/** kubectl takes a kind's own name in place of its plural. */
const resourceName = ({ kind, group }: GroupKind): string => `${kind.toLowerCase()}.${group}`;

function onGap(cluster: Cluster, gap: Gap): Omit<Detection, "since"> {
  const summary = describeGap(gap);
  switch (gap.type) {
    case "unlisted": {
      const { kind, group } = gap.kind;
      return {
        object: { ...CRD, namespace: "", name: `${kind.toLowerCase()}s.${group}` },
        summary: `${summary}, so the clusters that have one are unknown`,
        evidence: [cite(cluster, `Has at least one ${kind}, and the source lists none`)],
        advice: "Include this kind, or its CRD, in the dump. On a live source, check that the kind is installed.",
      };
    }
    case "no-cluster": {
      const kinds = gap.kinds.map(resourceName).join(",");
      return {
        object: cluster,
        summary,
        evidence: cluster.children.slice(0, 3).map((part) => cite(part, `Belongs to cluster ${cluster.name}`)),
        advice: "Dump the rest too, with refloat snapshot or with this command.",
        commands: [["get", kinds, `--namespace=${cluster.namespace || "default"}`, "--output=yaml"]],
      };
    }
    case "nameless":
      return {
        object: gap.from,
        groupKey: `nameless ${gap.kind.kind}`,
        summary,
        evidence: [cite(gap.from, `Does not name its ${gap.kind.kind}`)],
        advice: "Dump the objects again, and leave the names in.",
      };
    case "too-old":
      return {
        object: gap.object,
        groupKey: "too old",
        summary,
        evidence: [cite(gap.object, `Its apiVersion is ${gap.object.object.apiVersion}`)],
        advice: "What was found may be incomplete. Cluster API serves v1beta1 from v1.0 on.",
      };
  }
}

/** What a dump leaves out is no fault of the cluster's, but it cannot show that the cluster is well. */
export const unlisted = defineRule({
  id: "unreadable",
  scope: "cluster",
  severity: "info",
  patience: 0,
  detect: (cluster) => gapsOf(cluster).map((gap) => ({ ...onGap(cluster, gap), since: cluster.createdAt })),
});
