import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { Fleet } from "@/server/fleet/fleet";
import { createLiveSource } from "@/server/sources/live/live-source";
import { loadConnections } from "@/server/sources/live/load-connections";
import type { ApiServer, User } from "./api-server";
import { writeKubeconfig } from "./kubeconfig";
import { QUICK } from "./observed-source";

/** A fleet of this one server, in the test's own process, whose rules by default do not wait. It stops when the test ends. */
export async function watchFleet(
  server: ApiServer,
  user?: User,
  settings: Fleet["settings"] = { patienceOf: () => 0 },
): Promise<Fleet> {
  const kubeconfig = await writeKubeconfig(join(server.folder, `kubeconfig-${randomUUID()}`), [server.context(user)]);
  const sources = loadConnections({ kubeconfig, contexts: [], allContexts: false }).map((connection) =>
    createLiveSource({ name: connection.name, connection, timing: QUICK }),
  );
  const fleet = new Fleet(sources, settings);
  onTestFinished(() => fleet.stop());
  fleet.start();
  await fleet.whenReady();
  return fleet;
}
