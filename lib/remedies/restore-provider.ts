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
  whyNotRunning,
  type Installation,
} from "@/lib/capi/management/installations";
import { outagesIn } from "@/lib/capi/management/outages";
import { backendOf, webhooksIn } from "@/lib/capi/management/webhooks";
import { readCluster } from "@/lib/capi/model/read-cluster";
import type { Resource } from "@/lib/capi/model/resource";
import { CLUSTER } from "@/lib/capi/names";
import { timeAt } from "@/lib/kube/fields";
import { objectKey } from "@/lib/kube/identity";
import { SERVICE } from "@/lib/kube/kinds";
import { namesakesOf } from "@/lib/moves/twins";
import { milestone } from "./milestones";
import { defineRemedy, guard, mention, nameOf, tooEarly } from "./remedy";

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
    isUninstalled(reader, other) && `${other.name} has been deleted`,
    other.controllers.some((controller) => (timeAt(controller.object, "metadata.creationTimestamp") ?? 0) >= stopped) &&
      `${other.name} has been replaced since`,
  ]);
}

/** Scaling down is one way to fence a management cluster whose clusters live on elsewhere. */
function notFenced(reader: CacheReader): Guard {
  const clusters = reader
    .ofKind(CLUSTER)
    .flatMap(({ metadata }) => readCluster(reader, metadata.namespace ?? "", metadata.name) ?? []);
  const objections = clusters.flatMap((cluster) => {
    const { twins, unreadable } = namesakesOf(cluster);
    return [
      ...twins
        .filter(({ isPausedWhole }) => !isPausedWhole)
        .map(({ managementCluster: name }) => mention(`${cluster.name} is active in ${name}`, name)),
      ...unreadable.map((name) => mention(`${name} cannot be read, and might run copies of these clusters`, name)),
    ];
  });
  const isUnreadable = reader.syncStatus.kinds.some(
    ({ kind, group, state }) => kind === CLUSTER.kind && group === CLUSTER.group && state !== "listed",
  );
  return guard(
    "no-active-twin",
    "None of its clusters is active in another management cluster",
    isUnreadable && "Its clusters cannot be read",
    ...new Map(objections.map((objection) => [objection.text, objection])).values(),
  );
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
        guard(
          "dated",
          "It is known when it was scaled down",
          stopped === undefined && "Nothing shows when it was scaled down, so an upgrade may be running",
        ),
      ];
    },
  },
  propose({ target, reader, now }) {
    const controller = controllerOf(reader, target);
    const stopped = (controller && stoppedAt(reader, controller)) ?? now;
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
        notFenced(reader),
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
