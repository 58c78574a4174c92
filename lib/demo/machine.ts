import { annotate, digest, set, uuid, type Draft } from "./draft";
import { infrastructureSpec, type ClusterDraft, type MachineDraft } from "./cluster-draft";

export const KCP_CLEANUP_HOOK = "pre-terminate.delete.hook.machine.cluster.x-k8s.io/kcp-cleanup";

export const KUBEADM_MEMBER_CONDITIONS = [
  "APIServerPodHealthy",
  "ControllerManagerPodHealthy",
  "SchedulerPodHealthy",
  "EtcdPodHealthy",
  "EtcdMemberHealthy",
];

interface MachineOptions {
  age?: number;
  version?: string;
}

const addressOf = (server: string): string => `10.${Buffer.from(digest(server), "hex").subarray(0, 3).join(".")}`;

/** Adds a running Machine to a control plane or a MachineSet. */
export function addMachine(draft: ClusterDraft, owner: Draft, options: MachineOptions = {}): MachineDraft {
  const { age = draft.options.age, version = draft.options.version } = options;
  const inControlPlane = owner === draft.controlPlane;
  const name = `${owner.metadata.name}-${digest(`${draft.objects.length}${owner.metadata.name}`).slice(0, 5)}`;
  const provider = draft.options.infrastructure;
  const providerID = `${provider.toLowerCase()}:///${uuid(`${draft.placement.site}/${draft.placement.namespace}/${name}`)}`;
  const bootstrapKind = `${draft.bootstrapProvider}Config`;

  const machine = draft.addMember(
    "Machine",
    name,
    { age, owner },
    {
      "metadata.finalizers": ["machine.cluster.x-k8s.io"],
      spec: {
        clusterName: draft.name,
        version,
        providerID,
        bootstrap: { configRef: draft.ref(bootstrapKind, name), dataSecretName: name },
        infrastructureRef: draft.ref(`${provider}Machine`, name),
      },
      status: {
        phase: "Running",
        nodeRef: { name },
        addresses: [{ type: "InternalIP", address: addressOf(providerID) }],
        observedGeneration: 1,
        ...draft.either<object>(
          { bootstrapReady: true, infrastructureReady: true },
          { initialization: { bootstrapDataSecretCreated: true, infrastructureProvisioned: true } },
        ),
      },
    },
  );
  machine.metadata.labels = {
    ...owner.metadata.labels,
    ...(inControlPlane && { "cluster.x-k8s.io/control-plane": "" }),
  };

  const kubeadmMember = inControlPlane && draft.options.controlPlane === "Kubeadm";
  const member = kubeadmMember ? KUBEADM_MEMBER_CONDITIONS : [];
  const agent = inControlPlane && draft.options.controlPlane === "CK8s" ? ["AgentHealthy"] : [];
  draft.oldConditions(machine, ["Ready", "BootstrapReady", "InfrastructureReady", "NodeHealthy", ...member, ...agent], {
    ago: age,
  });
  draft.newConditions(
    machine,
    ["Available", "Ready", "BootstrapConfigReady", "InfrastructureReady", "NodeHealthy", "NodeReady", ...member],
    { ago: age },
  );
  draft.newConditions(machine, ["Paused=False/NotPaused", "Deleting=False/NotDeleting"], { ago: age });
  if (kubeadmMember && draft.placement.release !== "v1.6") annotate(machine, KCP_CLEANUP_HOOK);

  const addReady = (kind: string, owner: Draft, spec: object) => {
    const finalizers = [`${kind.toLowerCase()}.infrastructure.cluster.x-k8s.io`];
    const fields = { "metadata.finalizers": finalizers, spec, "status.ready": true };
    const object = draft.addMember(kind, name, { age, owner }, fields);
    draft.oldConditions(object, ["Ready", "InstanceReady"], { ago: age });
    return object;
  };
  const spec = infrastructureSpec(draft);
  const infrastructure = addReady(`${provider}Machine`, machine, { ...spec, providerID });
  const serverSpec = { ...spec, identityRef: draft.identityRef, ports: [], sshKeyName: "ops" };
  const server = provider === "OpenStack" ? addReady("OpenStackServer", infrastructure, serverSpec) : undefined;

  const bootstrap = draft.addMember(bootstrapKind, name, { age, owner: machine }, { "status.dataSecretName": name });
  const initialized =
    draft.oldStatus(bootstrap) === "status" ? "status.ready" : "status.initialization.dataSecretCreated";
  set(bootstrap, { [initialized]: true });
  draft.oldConditions(bootstrap, ["Ready", "DataSecretAvailable"], { ago: age });
  draft.newConditions(bootstrap, ["Ready", "DataSecretAvailable"], { ago: age });
  draft.addMember("Secret", name, { age, owner: bootstrap });

  const added = { machine, infrastructure, server, bootstrap };
  (inControlPlane ? draft.members : draft.workers).push(added);
  return added;
}
