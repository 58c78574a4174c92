// The few requests that a trial makes, to a server on loopback and no other.
import {
  CoreV1Api,
  KubeConfig,
  KubernetesObjectApi,
  makeInformer,
  PatchStrategy,
  type KubernetesObject,
} from "@kubernetes/client-node";

export interface Raw extends KubernetesObject {
  apiVersion: string;
  kind: string;
  metadata: NonNullable<KubernetesObject["metadata"]> & { name: string };
  spec?: { version?: string; replicas?: number; template?: { spec?: { version?: string } } };
  status?: { nodeRef?: { name: string }; conditions?: { type: string; status: string }[] };
  data?: Record<string, string>;
}

const GROUPS = [
  [/^(Cluster|Machine)/, "cluster.x-k8s.io/v1beta2"],
  [/^Dev/, "infrastructure.cluster.x-k8s.io/v1beta2"],
  [/^KubeadmControlPlane/, "controlplane.cluster.x-k8s.io/v1beta2"],
  [/^KubeadmConfig/, "bootstrap.cluster.x-k8s.io/v1beta2"],
  [/^ValidatingAdmission/, "admissionregistration.k8s.io/v1"],
  [/^Deployment/, "apps/v1"],
  [/^Lease/, "coordination.k8s.io/v1"],
] as const;

const apiVersionOf = (kind: string): string => GROUPS.find(([kinds]) => kinds.test(kind))?.[1] ?? "v1";

export const resourceOf = (kind: string) => ({
  group: apiVersionOf(kind).split("/")[0],
  plural: `${kind.toLowerCase()}s`,
});

export const object = (kind: string, namespace: string | undefined, name: string, fields: object = {}): Raw => ({
  apiVersion: apiVersionOf(kind),
  kind,
  metadata: { name, namespace },
  ...fields,
});

const headOf = ({ kind, metadata: { namespace, name } }: Raw) => object(kind, namespace, name);

/** Controllers delete and make objects all the time, so one that is already gone, or already there, is no error. */
function unlessGone(error: unknown): undefined {
  if (![404, 409].includes((error as { code?: number }).code ?? 0)) throw error;
  return undefined;
}

export function connect(kubeconfig: string) {
  const config = new KubeConfig();
  config.loadFromString(kubeconfig);
  const { server = "", proxyUrl } = config.getCurrentCluster() ?? {};
  if (proxyUrl || !/^https?:\/\/(127(\.\d+){3}|\[::1\]|localhost)(:\d+)?\/?$/.test(server))
    throw new Error(`Refusing to plant faults on ${server}: it is not on loopback.`);
  const api = KubernetesObjectApi.makeApiClient(config);
  return {
    core: config.makeApiClient(CoreV1Api),
    /** Gives a function that lists the kind's objects as they are now. */
    async watch(kind: string): Promise<() => Raw[]> {
      const apiVersion = apiVersionOf(kind);
      const informer = makeInformer(config, `/apis/${apiVersion}/${resourceOf(kind).plural}`, () =>
        api.list<Raw>(apiVersion, kind),
      );
      informer.on("error", () => setTimeout(() => void informer.start(), 1000));
      await informer.start();
      return () => informer.list().map((item) => ({ ...item, apiVersion, kind }));
    },
    list: async (kind: string, namespace: string) => (await api.list<Raw>(apiVersionOf(kind), kind, namespace)).items,
    read: (target: Raw) => api.read<Raw>(headOf(target)).catch(unlessGone),
    create: (target: Raw) => api.create(target).catch(unlessGone),
    delete: (target: Raw) => api.delete(headOf(target)).catch(unlessGone),
    patch(
      target: Raw,
      { metadata, ...fields }: { metadata?: object; spec?: object; status?: object },
      manager = "faults",
    ) {
      const head = headOf(target);
      const patch = { ...head, ...fields, metadata: { ...head.metadata, ...metadata } };
      return api.patch(patch, undefined, undefined, manager, undefined, PatchStrategy.MergePatch).catch(unlessGone);
    },
  };
}

export type Kube = ReturnType<typeof connect>;
