// What can be done to an object. None of it knows Refloat's rules.
import { connect, object, resourceOf, type Kube, type Raw } from "./kube";

interface Operation {
  fits: (target: Raw) => boolean;
  /** Words of the error that it causes, where that may not name the object. */
  error?: string;
  /** Plants the fault, and gives the function that undoes it. */
  plant(kube: Kube, target: Raw): Promise<() => Promise<unknown>>;
}

const kinds = (pattern: RegExp) => (target: Raw) => pattern.test(target.kind);
const isReconciled = kinds(/^(?!.*Template$|Deployment)/);
const isMadeByControllers = kinds(/^(Machine|MachineSet|DevMachine|KubeadmConfig)$/);
const clusterOf = ({ metadata }: Raw) => metadata.namespace ?? "";

/** `patchOf` gives the patch that plants the fault, or the one that undoes it. */
const patching = (
  fits: Operation["fits"],
  patchOf: (isFault: boolean, target: Raw) => object,
  error?: string,
): Operation => ({
  fits,
  error,
  async plant(kube, target) {
    await kube.patch(target, patchOf(true, target), "fault");
    return () => kube.patch(target, patchOf(false, target), "repair");
  },
});

const marking = (fits: Operation["fits"], field: "annotations" | "labels", key: string, value: string) =>
  patching(fits, (isFault, { metadata }) => ({
    metadata: { [field]: { [key]: isFault ? value : (metadata[field]?.[key] ?? null) } },
  }));

/** Reports an object in the workload cluster as not ready, as its kubelet would. */
const failing = (machines: RegExp, find: (node: string) => Raw): Operation => ({
  fits: ({ kind, status, metadata }) =>
    kind === "Machine" && status?.nodeRef !== undefined && machines.test(metadata.name),
  async plant(kube, machine) {
    const secret = await kube.read(object("Secret", clusterOf(machine), `${clusterOf(machine)}-kubeconfig`));
    if (!secret) return () => Promise.resolve();
    const workload = connect(Buffer.from(secret.data?.value ?? "", "base64").toString());
    const target = find(machine.status?.nodeRef?.name ?? "");
    async function report(status: string) {
      const others = (await workload.read(target))?.status?.conditions?.filter(({ type }) => type !== "Ready") ?? [];
      const conditions = [...others, { type: "Ready", status, lastTransitionTime: new Date() }];
      await workload.patch(target, { status: { conditions } });
      // Nothing watches a static Pod, so the control plane would only look at its next resync.
      await kube.patch(machine, { metadata: { annotations: { "example.com/look": String(Date.now()) } } });
    }
    // The workload cluster may be in the middle of its creation or deletion.
    await report("False").catch(() => undefined);
    return () => report("True").catch(() => undefined);
  },
});

/** A hold shows only in a deletion, so an object that its controller would replace is deleted too. */
const holding = (hold: Operation): Operation => ({
  ...hold,
  async plant(kube, target) {
    const release = await hold.plant(kube, target);
    if (/^Machine(Set)?$/.test(target.kind) && target.metadata.name.includes("-md-")) await kube.delete(target);
    return release;
  },
});

export const OPERATIONS: Record<string, Operation> = {
  delete: {
    fits: (target) => target.kind.endsWith("Template") || isMadeByControllers(target),
    async plant(kube, target) {
      const { kind, metadata, spec } = target;
      await kube.delete(target);
      if (kind.endsWith("Template"))
        return () => kube.create(object(kind, metadata.namespace, metadata.name, { spec }));
      // Controllers replace the rest, except a Machine's own parts.
      const owner = metadata.ownerReferences?.find((it) => it.kind === "Machine");
      return async () => owner && kube.delete(object("Machine", metadata.namespace, owner.name));
    },
  },
  pause: marking(isReconciled, "annotations", "cluster.x-k8s.io/paused", ""),
  hook: holding(
    marking(kinds(/^Machine$/), "annotations", "pre-drain.delete.hook.machine.cluster.x-k8s.io/backup", "backup"),
  ),
  finalizer: holding({
    fits: isReconciled,
    async plant(kube, target) {
      const edit = async (added: string[]) => {
        const { finalizers = [] } = (await kube.read(target))?.metadata ?? {};
        await kube.patch(target, {
          metadata: { finalizers: [...finalizers.filter((it) => it !== "example.com/hold"), ...added] },
        });
      };
      // No finalizer can be added to an object that is already being deleted.
      await edit(["example.com/hold"]).catch(() => undefined);
      return () => edit([]);
    },
  }),
  label: marking(kinds(/^Machine(Set)?$/), "labels", "pool", "other"),
  selector: {
    fits: kinds(/^MachineDeployment$/),
    async plant(kube, target) {
      const select = (labels: object) =>
        kube.patch(target, { spec: { selector: { matchLabels: labels }, template: { metadata: { labels } } } });
      await select({ pool: "other" });
      return async () => {
        await select({ pool: "workers" });
        for (const machine of await kube.list("Machine", clusterOf(target)))
          if (machine.metadata.labels?.pool) await kube.patch(machine, { metadata: { labels: { pool: "workers" } } });
      };
    },
  },
  reference: patching(
    kinds(/^(MachineDeployment|KubeadmControlPlane)$/),
    (isFault, { kind, metadata }) => {
      const infrastructureRef = { name: isFault ? "mistyped" : metadata.name };
      return {
        spec: { [kind === "MachineDeployment" ? "template" : "machineTemplate"]: { spec: { infrastructureRef } } },
      };
    },
    "mistyped",
  ),
  number: patching(kinds(/^Machine(Deployment|Set)$/), (isFault, { spec }) => ({
    spec: { replicas: isFault ? 4 : spec?.replicas },
  })),
  policy: {
    fits: isMadeByControllers,
    error: "are frozen",
    async plant(kube, target) {
      const { plural } = resourceOf(target.kind);
      const name = `${clusterOf(target)}-${plural}`;
      const resourceRules = [{ apiGroups: ["*"], apiVersions: ["*"], operations: ["CREATE"], resources: [plural] }];
      const namespaceSelector = { matchLabels: { "kubernetes.io/metadata.name": clusterOf(target) } };
      const validations = [{ expression: "false", message: `${plural} are frozen` }];
      const parts = [
        object("ValidatingAdmissionPolicy", undefined, name, {
          spec: { matchConstraints: { namespaceSelector, resourceRules }, validations },
        }),
        object("ValidatingAdmissionPolicyBinding", undefined, name, {
          spec: { policyName: name, validationActions: ["Deny"] },
        }),
      ];
      for (const part of parts) await kube.create(part);
      return () => Promise.all(parts.map((part) => kube.delete(part)));
    },
  },
  quota: {
    fits: isMadeByControllers,
    error: "exceeded quota",
    async plant(kube, target) {
      const [{ plural: name, group }, namespace] = [resourceOf(target.kind), clusterOf(target)];
      const hard = { [`count/${name}.${group}`]: "0" };
      const body = object("ResourceQuota", namespace, name, { spec: { hard }, status: { hard, used: hard } });
      // The API server enforces a quota's status, and a small lab runs no controller that writes it.
      if (await kube.create(body))
        await kube.core
          .replaceNamespacedResourceQuotaStatus({ name, namespace, body: body as object })
          .catch(() => undefined);
      return () => kube.delete(body);
    },
  },
  node: failing(/./, (node) => object("Node", undefined, node)),
  "static Pod": failing(/-cp-/, (node) => object("Pod", "kube-system", `kube-scheduler-${node}`)),
  // The in-memory provider is left running, because it would lose its workload clusters.
  stop: {
    fits: ({ kind, metadata }) => kind === "Deployment" && metadata.name.startsWith("capi-"),
    async plant(kube, target) {
      await kube.patch(target, { spec: { replicas: 0 } });
      return async () => {
        // The new Pod would wait 90 s for the old one's Lease, which no factor shortens.
        for (const { metadata } of await kube.list("Lease", clusterOf(target)))
          await kube.delete(object("Lease", metadata.namespace, metadata.name));
        await kube.patch(target, { spec: { replicas: 1 } });
      };
    },
  },
};
