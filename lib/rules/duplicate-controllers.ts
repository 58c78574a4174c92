import { listNames } from "@/lib/api/words";
import { isConflict } from "@/lib/capi/analysis/provider-errors";
import { errorsOn } from "@/lib/capi/analysis/status-errors";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { doSameWork, reconciles, type Controller } from "@/lib/capi/management/controllers";
import { installationsIn, isRunning, leaseOf, type Installation } from "@/lib/capi/management/installations";
import { Resource } from "@/lib/capi/model/resource";
import { LABEL } from "@/lib/capi/names";
import { readConditions, timesOf } from "@/lib/kube/conditions";
import { numberAt, timeAt } from "@/lib/kube/fields";
import { refTo } from "@/lib/kube/identity";
import { labelOf } from "@/lib/kube/object";
import { latest, minutes, seconds } from "@/lib/kube/time";
import { cite, defineRule, type Citation, type Detection } from "./rule";

const createdAt = ({ object }: Controller) => timeAt(object, "metadata.creationTimestamp") ?? 0;

function overlaps(a: Controller, b: Controller): boolean {
  const areApart = (["onlyNamespace", "watchFilter"] as const).some(
    (scope) => a[scope] && b[scope] && a[scope] !== b[scope],
  );
  // A Lease lives in the Pod's namespace, so leader election does not span namespaces.
  const shareLease = a.electsLeader && b.electsLeader && a.ref.namespace === b.ref.namespace;
  return doSameWork(a, b) && !areApart && !shareLease;
}

function citeLeases(reader: CacheReader, pair: Controller[]): Citation[] {
  const [a, b] = pair.map(({ ref }) => leaseOf(reader, ref));
  const gap = Math.abs((timeAt(a, "spec.renewTime") ?? NaN) - (timeAt(b, "spec.renewTime") ?? NaN));
  if (!a || !b || a === b || a.metadata.name !== b.metadata.name) return [];
  const areBothHeld = gap <= seconds(numberAt(a, "spec.leaseDurationSeconds") ?? 15);
  return areBothHeld ? [cite(refTo(a), `Each holds a Lease called ${a.metadata.name}, in its own namespace`)] : [];
}

type Racers = [Controller, Controller | undefined];

/** Errors of any age count, because the next reconcile clears the error that a race leaves. */
function conflictsUnder(reader: CacheReader, { kinds }: Installation, racers: Controller[]) {
  const shared = kinds
    .filter(({ kind }) => /(Cluster|ControlPlane)$/.test(kind))
    .flatMap((kind) => reader.ofKind(kind));
  return shared
    .filter((object) => racers.every((controller) => reconciles(controller, object)))
    .map((object) => new Resource(object))
    .flatMap((resource) => {
      const message = [...errorsOn(resource).map((error) => error.message), resource.failure?.message].find(isConflict);
      const cluster = {
        managementCluster: reader.managementCluster,
        namespace: resource.namespace,
        name: labelOf(resource.object, LABEL.clusterName) ?? resource.name,
      };
      return message ? [{ cluster, citation: cite(resource, message) }] : [];
    });
}

function toDetection(reader: CacheReader, installation: Installation, [controller, rival]: Racers): Detection {
  const racers = rival ? [controller, rival] : [controller];
  const conflicts = conflictsUnder(reader, installation, racers);
  const scopeOf = ({ ref, scopeFlags: flags }: Controller) =>
    cite(
      ref,
      `Runs in ${ref.namespace}, ${flags.length > 0 ? `with ${listNames(flags)}` : "and reconciles everything"}`,
    );
  const conditions = racers.flatMap(({ object }) => readConditions(object, "status.conditions", "v1beta2"));
  return {
    object: controller.ref,
    since: latest([...racers.map(createdAt), ...timesOf(conditions)]),
    // A rolling update runs two Pods for a moment, and nothing dates that.
    undated: !rival,
    summary: rival
      ? `Two installations of ${installation.name} reconcile the same objects`
      : `Several Pods of ${installation.name} run without leader election`,
    evidence: [
      ...(rival
        ? [...racers.map(scopeOf), ...citeLeases(reader, racers)]
        : [cite(controller.ref, `${controller.available} Pods are available, and --leader-elect is off`)]),
      ...conflicts.slice(0, 3).map(({ citation }) => citation),
    ],
    advice: rival
      ? "They race to create the same cloud resources. Remove one, or give both a different --namespace or --watch-filter."
      : "They race to create the same cloud resources. Turn leader election on, or run one replica.",
    clusters: conflicts.map(({ cluster }) => cluster),
  };
}

export const duplicateControllers = defineRule({
  id: "duplicate-controllers",
  scope: "management",
  severity: "critical",
  category: "provider",
  explains: ["cloud-conflict"],
  tenantSummary: "A provider runs twice, and the two race each other",
  patience: minutes(5),
  detect: (reader) =>
    installationsIn(reader).flatMap((installation) => {
      // The newer of two is blamed.
      const running = installation.controllers.filter(isRunning).sort((a, b) => createdAt(a) - createdAt(b));
      return running.flatMap((controller, index) => {
        const rival = running.slice(0, index).find((older) => overlaps(older, controller));
        return rival || (controller.available > 1 && !controller.electsLeader)
          ? [toDetection(reader, installation, [controller, rival])]
          : [];
      });
    }),
});
