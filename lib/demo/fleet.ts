import { keyOf } from "@/lib/kube/identity";
import { buildCluster } from "./cluster";
import { crdsFor } from "./crds";
import { label, type Draft } from "./draft";
import { generationOf } from "./kinds";
import { buildProvider, type ProviderLabel } from "./provider";
import { SITES } from "./sites";

export interface DemoSite {
  name: string;
  objects: Draft[];
  /** Those of `objects` that belong to a cluster in the middle of a healthy change. */
  moving: Draft[];
}

/** By namespace, where it is not production. */
const ENVIRONMENTS: Record<string, string> = { research: "dev", sandbox: "dev", ci: "staging" };

export function demoFleet(now: number): DemoSite[] {
  const built = SITES.flatMap(({ name: site, release, defaults, clusters, providers }) => [
    { site, objects: crdsFor(generationOf(release)) },
    ...Object.entries(providers).map(([name, story]) => {
      const draft = buildProvider(name as ProviderLabel, { site, release, now });
      story?.(draft);
      return { site, objects: draft.objects };
    }),
    ...Object.entries(clusters).flatMap(([id, { story, moving, movedTo, ...options }]) => {
      const [namespace, name] = id.split("/");
      const draft = buildCluster({ site, release, now, namespace, name, ...defaults, ...options });
      label(draft.cluster, "team", namespace);
      label(draft.cluster, "env", ENVIRONMENTS[namespace ?? ""] ?? "prod");
      story?.(draft);
      const copy = movedTo ? [{ site: movedTo.site, objects: movedTo.copy(draft).objects }] : [];
      return [{ site, objects: draft.objects, moving }, ...copy];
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
