import type { Finding } from "@/lib/api/findings";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { controllersIn, providerOfKind, reconciles } from "@/lib/capi/management/controllers";
import { lastCrashOf, leaderOf, podsOf, type Crash } from "@/lib/capi/management/installations";
import type { Cluster } from "@/lib/capi/model/cluster";
import { CLUSTER } from "@/lib/capi/names";
import type { Diagnosis } from "@/lib/diagnosis/diagnosis";
import { listAt, textAt } from "@/lib/kube/fields";
import { displayName, refTo, type GroupKind, type ObjectRef } from "@/lib/kube/identity";
import { POD } from "@/lib/kube/kinds";
import { ruleOf } from "@/lib/rules";

/** The finding's own object may be just the common owner of several at fault, so the rule's detection decides. */
function blamedKinds(diagnosis: Diagnosis, cluster: Cluster, { id, rule }: Finding): readonly GroupKind[] {
  if (ruleOf(rule)?.log === "control-plane" && cluster.controlPlane) return [cluster.controlPlane.ref];
  return (
    diagnosis.cluster(cluster)?.evaluation?.states.find(({ fault }) => fault.id === id)?.fault.ownerChain ?? [CLUSTER]
  );
}

export interface LogOrigin {
  provider: string;
  container: { namespace: string; pod: string; name: string };
  /** The provider has several Pods, and nothing shows which of them leads. */
  isGuess: boolean;
}

/** The Pod whose log to show for a finding, or a sentence on why there is none. */
export function logOriginOf(diagnosis: Diagnosis, cluster: Cluster, finding: Finding): LogOrigin | string {
  const { reader } = cluster;
  const provider =
    controllersIn(reader).find(({ ref }) => displayName(ref) === finding.object)?.provider ??
    blamedKinds(diagnosis, cluster, finding)
      .map((kind) => providerOfKind(reader, kind))
      .find(Boolean);
  return logOriginFor(cluster, provider);
}

/** The Pod in which a provider serves a cluster, or a sentence on why there is none. */
export function logOriginFor(cluster: Cluster, provider: string | undefined): LogOrigin | string {
  const { reader } = cluster;
  if (!provider) return "Refloat cannot tell which provider is responsible: no visible CRD has a provider label.";
  const controllers = controllersIn(reader).filter(
    (one) => one.provider === provider && reconciles(one, cluster.object),
  );
  const [first] = controllers;
  if (!first) return `No Deployment of ${provider} that serves this cluster is visible.`;

  const pods = controllers.flatMap((controller) => podsOf(reader, controller));
  const leader = controllers.map((controller) => leaderOf(reader, controller)).find(Boolean);
  const pod = leader ?? pods.find((candidate) => textAt(candidate, "status.phase") === "Running") ?? pods[0];
  const names = listAt(pod, "spec.containers").flatMap((container) => textAt(container, "name") ?? []);
  const name = names.includes("manager") ? "manager" : names[0];
  if (!pod || !name) {
    return reader.visibility(POD, first.ref.namespace) === "listed"
      ? `${provider} has no Pod, so there is no log.`
      : `Refloat cannot list the Pods in ${first.ref.namespace}, so it cannot find the log of ${provider}.`;
  }
  const container = { namespace: pod.metadata.namespace ?? "", pod: pod.metadata.name, name };
  return { provider, container, isGuess: !leader && pods.length > 1 };
}

/** The container whose crash a finding cites. */
export function crashOriginOf(
  reader: CacheReader,
  { evidence }: Finding,
): { pod: ObjectRef; crash: Crash } | undefined {
  const cited = evidence.filter(({ hasCrashed }) => hasCrashed).map(({ object }) => object);
  return reader.ofKind(POD).flatMap((pod) => {
    const crash = cited.includes(displayName(refTo(pod))) && lastCrashOf(pod);
    return crash ? [{ pod: refTo(pod), crash }] : [];
  })[0];
}
