import { formatDuration } from "@/lib/api/duration";
import type { Guard } from "@/lib/api/plans";
import { listNames } from "@/lib/api/words";
import { gitOpsToolOf } from "@/lib/capi/analysis/gitops";
import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { controllersIn, type Controller } from "@/lib/capi/management/controllers";
import {
  installationsIn,
  isRunning,
  isUninstalled,
  podsOf,
  stoppedAt,
  tagsOffInventory,
  UPGRADE_TAKES,
  wasReplacedSince,
  whyNotRunning,
  type Installation,
} from "@/lib/capi/management/installations";
import { outagesIn } from "@/lib/capi/management/outages";
import { backendOf, webhooksIn } from "@/lib/capi/management/webhooks";
import { readCluster } from "@/lib/capi/model/read-cluster";
import type { Resource } from "@/lib/capi/model/resource";
import { CLUSTER } from "@/lib/capi/names";
import { flagAt } from "@/lib/kube/fields";
import { nameOf, objectKey, refTo } from "@/lib/kube/identity";
import { SERVICE } from "@/lib/kube/kinds";
import { namesakesOf, othersOf } from "@/lib/moves/twins";
import { mayHoldCopy } from "./guards";
import { milestone } from "./milestones";
import { aboutAnother, defineRemedy, guard, tooEarly, type Situation } from "./remedy";

const controllerOf = (reader: CacheReader, { key }: Resource): Controller | undefined =>
  controllersIn(reader).find(({ ref }) => objectKey(ref) === key);

function serviceObjections(reader: CacheReader, { provider, ref }: Controller): (string | false)[] {
  if (reader.visibility(SERVICE, ref.namespace) !== "listed") return ["Its Services cannot be read"];
  const services = webhooksIn(reader).flatMap(({ service, provider: owner }) =>
    owner === provider && service ? [service] : [],
  );
  const hasNone = !reader.ofKind(SERVICE).some(({ metadata }) => metadata.namespace === ref.namespace);
  const missing = new Set(
    services.filter((service) => backendOf(reader, service).state === "missing").map(({ name }) => name),
  );
  return [
    hasNone && missing.size === 0 && "It has no Service",
    ...[...missing].map((name) => `Its Service ${name} is gone`),
  ];
}

/** clusterctl scales every provider down, then deletes and creates them one at a time. */
function upgradeObjections(reader: CacheReader, others: Installation[], stopped: number): (string | false)[] {
  return others.flatMap((other) => [
    isUninstalled(reader, other) && `${other.name} has been deleted, so run the upgrade again`,
    wasReplacedSince(other, stopped) && `${other.name} has been replaced since, so run the upgrade again`,
  ]);
}

/** Scaling down is one way to fence a management cluster whose clusters live on elsewhere. A pause fences one too. */
function notFenced(reader: CacheReader): Guard {
  const unpaused = reader.others().length > 0 ? reader.ofKind(CLUSTER).filter((it) => !flagAt(it, "spec.paused")) : [];
  const objections = unpaused.flatMap((object) => {
    const { namespace, name } = refTo(object);
    const { readable, unreadable } = othersOf(reader, namespace);
    // Most clusters have no namesake, and need not be read.
    const cluster = readable.some((other) => other.get(refTo(object))) && readCluster(reader, namespace, name);
    const active = cluster ? namesakesOf(cluster).twins.filter(({ isPausedWhole }) => !isPausedWhole) : [];
    return [
      ...active.map(({ managementCluster }) =>
        aboutAnother(
          managementCluster,
          (where) => `Cluster ${name} is active in ${where}, and not paused here. Pause the copy here first`,
        ),
      ),
      ...unreadable.map(mayHoldCopy),
    ];
  });
  const isUnreadable = reader.syncStatus.kinds.some(
    ({ kind, group, state }) => kind === CLUSTER.kind && group === CLUSTER.group && state !== "listed",
  );
  return guard(
    "no-active-twin",
    "It would wake no cluster that is active in another management cluster",
    isUnreadable &&
      reader.others().length > 0 &&
      `Its Clusters cannot be read, and may be active in another management cluster. Make sure that none is, then scale it up yourself`,
    ...new Map(objections.map((objection) => [objection.text, objection])).values(),
  );
}

/** Where nothing records it, Refloat has at least seen the provider down since its fault began. */
function downSince({ target, reader, diagnosis }: Situation): number | undefined {
  const controller = controllerOf(reader, target);
  const { states = [] } = diagnosis.management(reader.managementCluster)?.evaluation ?? {};
  const seen = states.find(({ fault }) => objectKey(fault.ownerChain[0]) === target.key);
  return (controller && stoppedAt(reader, controller)) ?? seen?.seenAt;
}

export const restoreProvider = defineRemedy({
  id: "restore-provider",
  title: "Restore a provider",
  verb: "Scale up",
  destructive: false,
  readsEverything: true,
  preconditions: {
    caution: (name) => `Do not scale ${name} up as things stand`,
    check({ target, reader }) {
      const installations = installationsIn(reader);
      const controller = controllerOf(reader, target);
      const own = installations.find(({ name }) => name === controller?.provider);
      const tags = own ? tagsOffInventory(own) : [];
      const stopped = controller && stoppedAt(reader, controller);
      const manager = target.object.metadata.ownerReferences?.[0]?.kind ?? gitOpsToolOf(target.object);
      const none = "There is no provider Deployment to scale. Run the upgrade again";
      return [
        guard(
          "scaled-to-zero",
          "It is a provider that is scaled to zero",
          controller ? controller.desired > 0 && "It already wants a replica, so scaling would not help" : none,
        ),
        guard(
          "version",
          "Its image is the version in clusterctl's inventory",
          !own?.inventory && "clusterctl's inventory does not list it",
          tags.length > 0 && `Its image is ${listNames(tags)}, and the inventory says ${own?.inventory?.version}`,
        ),
        guard(
          "service",
          "Its Service is still there",
          ...(controller ? serviceObjections(reader, controller) : [none]),
        ),
        guard(
          "no-mixed-versions",
          "No upgrade has replaced or deleted another provider",
          ...upgradeObjections(
            reader,
            installations.filter((other) => other !== own),
            stopped ?? Infinity,
          ),
        ),
        guard(
          "unmanaged",
          "No operator or GitOps tool owns it",
          manager && `${manager} manages it, so change it there`,
        ),
        notFenced(reader),
      ];
    },
  },
  propose(situation) {
    const { target, reader, now } = situation;
    const controller = controllerOf(reader, target);
    const stopped = downSince(situation) ?? now;
    const stoppedFor = formatDuration(now - stopped);
    return {
      cost: `Scales ${nameOf(target)} to one replica, since the earlier count is saved nowhere. The provider then acts at once on every change that waited.`,
      guards: [
        guard(
          "no-upgrade-running",
          `It has been down for ${stoppedFor}`,
          tooEarly(
            `It is known to have been down for only ${stoppedFor}, so an upgrade may be running`,
            stopped + UPGRADE_TAKES - now,
          ),
        ),
      ],
      changes: controller
        ? [{ description: `Scale ${nameOf(target)} to 1`, on: target, patch: { spec: { replicas: 1 } } }]
        : [],
    };
  },
  progress({ target, baseline, reader }) {
    const controller = target && controllerOf(reader, target);
    const { desired = 0, available = 0 } = controller ?? {};
    const runs = controller !== undefined && isRunning(controller);
    const why = controller && podsOf(reader, controller).map(whyNotRunning).find(Boolean);
    const isDown = outagesIn(reader).some(({ installation }) => installation?.name === controller?.provider);
    return [
      milestone(`${nameOf(baseline.target)} has a ready Pod`, runs, why ?? `${available} of ${desired} are available`),
      milestone("None of its webhooks is down", runs && !isDown),
    ];
  },
});
