// Finds the credentials for a management cluster's workload clusters, and reads one when asked.
import { textAt } from "@/lib/kube/fields";
import { SECRET } from "@/lib/kube/kinds";
import { seconds } from "@/lib/kube/time";
import type { WorkloadReading } from "@/lib/workloads/workload";
import type { ApiClient } from "../live/client/api-client";
import { asApiError } from "../live/client/api-error";
import type { ApiConnection } from "../live/connection";
import { pathOf } from "../live/reflector/collection";
import type { Source, WorkloadTarget } from "../source";
import { readWorkload } from "./read-workload";
import { connectionFromSecret } from "./secret-kubeconfig";

const SECRET_DEADLINE = seconds(10);

async function fromSecret(management: ApiClient, cluster: WorkloadTarget): Promise<ApiConnection | string> {
  const { namespace, endpoint: host, endpointPort: port } = cluster;
  if (!host) return "it has no controlPlaneEndpoint yet";
  const name = `${cluster.name}-kubeconfig`;
  let secret: unknown;
  try {
    const path = `${pathOf({ kind: SECRET, namespace })}/${encodeURIComponent(name)}`;
    secret = await management.json({ path, deadline: SECRET_DEADLINE });
  } catch (error) {
    const { status } = asApiError(error);
    if (status === 403) return `Refloat may not get the Secret ${name}`;
    return `the Secret ${name} ${status === 404 ? "does not exist" : "cannot be read just now"}`;
  }
  try {
    return connectionFromSecret(Buffer.from(textAt(secret, "data.value") ?? "", "base64").toString(), { host, port });
  } catch (refusal) {
    return `the Secret ${name} is refused: ${textAt(refusal, "message")}`;
  }
}

/** `contexts` has, by `namespace/name`, the connections that the config names in place of a Secret. */
export function workloadReader(
  management: ApiClient,
  contexts: ReadonlyMap<string, ApiConnection>,
): Source["readWorkload"] {
  // Those who ask at the same time share one reading, so that one slow cluster cannot fill a lane.
  const running = new Map<string, Promise<WorkloadReading>>();
  return (cluster, lane) => {
    const name = `${cluster.namespace}/${cluster.name}`;
    const key = `${lane} ${name}`;
    const connect = async () => contexts.get(name) ?? fromSecret(management, cluster);
    const reading = running.get(key) ?? readWorkload(connect, lane).finally(() => running.delete(key));
    running.set(key, reading);
    return reading;
  };
}
