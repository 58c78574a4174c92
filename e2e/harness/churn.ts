import { setTimeout as sleep } from "node:timers/promises";
import { buildCluster } from "@/lib/demo/cluster";
import { digest } from "@/lib/demo/draft";
import type { KubeObject } from "@/lib/kube/object";
import { AdminError } from "./admin-client";
import type { ApiServer } from "./api-server";

const template = buildCluster().objects.find(({ kind }) => kind === "Machine");

/** A valid v1beta2 Machine that nothing owns or holds back. */
export function looseMachine(name: string, namespace: string): KubeObject {
  if (!template) throw new Error("The built cluster has no Machine");
  const { apiVersion, kind, spec } = template;
  return { apiVersion, kind, metadata: { name, namespace }, spec };
}

/** Creates, changes and deletes Machines until the result is called. The seed decides the order. */
export function startChurn(server: ApiServer, namespace: string, seed: string): () => Promise<void> {
  let running = true;
  const finished = (async () => {
    for (let step = 0; running; step++) {
      const roll = parseInt(digest(`${step} ${seed}`), 16) >>> 8;
      const machine = looseMachine(`churn-${roll % 8}`, namespace);
      machine.metadata.annotations = { note: `Größe 日本語 🚢 ${seed} ${step}` };
      try {
        await (roll % 3 === 0 ? server.delete(machine) : server.patch(machine, machine));
      } catch (error) {
        // Other errors are expected too: some tests kill the server.
        if (error instanceof AdminError && error.status === 404) await server.create(machine).catch(() => {});
      }
      await sleep(25);
    }
  })();
  return () => {
    running = false;
    return finished;
  };
}
