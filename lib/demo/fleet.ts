import { keyOf } from "@/lib/kube/identity";
import { days } from "@/lib/kube/time";
import { buildCluster } from "./cluster";
import type { ClusterDraft } from "./cluster-draft";
import { crdsFor } from "./crds";
import { label, type Draft } from "./draft";
import { expireCertificates } from "./incidents/control-plane";
import { generationOf } from "./kinds";
import { buildProvider, type ProviderLabel } from "./provider";
import { SITES } from "./sites";

export interface DemoSite {
  name: string;
  objects: Draft[];
  /** Those of `objects` that belong to a cluster in the middle of a healthy change. */
  moving: Draft[];
}

/** The label `env` of each namespace that is not production. */
const ENVIRONMENTS: Record<string, string> = { research: "dev", sandbox: "dev", ci: "staging" };

/** The cluster with this `namespace/name`, before anything has happened to it. */
export function healthyDemoCluster(id: string, now: number): ClusterDraft {
  const site = SITES.find(({ clusters }) => id in clusters);
  if (!site) throw new Error(`The demo has no cluster ${id}`);
  const { story, moving, movedTo, ...options } = site.clusters[id] ?? {};
  const [namespace = "", name] = id.split("/");
  const draft = buildCluster({
    site: site.name,
    release: site.release,
    now,
    namespace,
    name,
    ...site.defaults,
    ...options,
  });
  label(draft.cluster, "team", namespace);
  label(draft.cluster, "env", ENVIRONMENTS[namespace] ?? "prod");
  if (draft.options.controlPlane === "Kubeadm") expireCertificates(draft, days(365) - draft.options.age);
  return draft;
}

export function demoFleet(now: number): DemoSite[] {
  const built = SITES.flatMap(({ name: site, release, clusters, providers }) => [
    { site, objects: crdsFor(generationOf(release)) },
    ...Object.entries(providers).map(([name, story]) => {
      const draft = buildProvider(name as ProviderLabel, { site, release, now });
      story?.(draft);
      return { site, objects: draft.objects };
    }),
    ...Object.entries(clusters).flatMap(([id, { story, moving, movedTo }]) => {
      const draft = healthyDemoCluster(id, now);
      story?.(draft);
      if (!movedTo) return [{ site, objects: draft.objects, moving }];
      const copy = movedTo.copy(draft);
      copy.cluster.metadata.labels = draft.cluster.metadata.labels;
      return [
        { site, objects: draft.objects, moving },
        { site: movedTo.site, objects: copy.objects },
      ];
    }),
  ]);
  return SITES.map(({ name }) => {
    const own = built.filter(({ site }) => site === name);
    // A provider's own version of a CRD replaces the plain one.
    const objects = new Map(own.flatMap(({ objects }) => objects).map((object) => [keyOf(object), object]));
    return {
      name,
      objects: [...objects.values()],
      moving: own.flatMap((part) => ("moving" in part && part.moving ? part.objects : [])),
    };
  });
}
