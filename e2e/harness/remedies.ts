// Drives remedies through the public API, as a script would.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Action, ActionProblem, ActionRequest, ActionsResult, GroupActionResult } from "@/lib/api/actions";
import type { Plan } from "@/lib/api/plans";
import { buildCluster } from "@/lib/demo/cluster";
import type { ClusterDraft, ClusterOptions } from "@/lib/demo/cluster-draft";
import { annotate } from "@/lib/demo/draft";
import { halfRemoveMember } from "@/lib/demo/incidents/control-plane";
import { displayName, refTo } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";
import { minutes } from "@/lib/kube/time";
import type { ApiServer } from "./api-server";

const clustersIn = new WeakMap<ApiServer, number>();

/** Builds a cluster in a namespace of its own, breaks it, and loads it. */
export async function loadCluster(
  server: ApiServer,
  options: Partial<ClusterOptions>,
  breakIt?: (draft: ClusterDraft) => void,
): Promise<ClusterDraft> {
  clustersIn.set(server, (clustersIn.get(server) ?? 0) + 1);
  const draft = buildCluster({ namespace: `team-${clustersIn.get(server)}`, now: Date.now(), ...options });
  breakIt?.(draft);
  await server.load(draft.objects);
  return draft;
}

/** Loading makes all Machines equally old, so an annotation has to say which one the control plane takes out. */
export function halfRemoveFirstMember(draft: ClusterDraft): void {
  halfRemoveMember(draft, minutes(47));
  annotate(draft.member().machine, "cluster.x-k8s.io/delete-machine");
}

/** Loading resets creation and deletion times to the present, so these rules must not wait. */
export async function writeImpatientConfig(
  folder: string,
  more: object = {},
  moreRules: string[] = [],
): Promise<string> {
  const rules = ["control-plane-removal-stuck", "drain-blocked", "volume-detach-blocked", "paused", ...moreRules];
  const path = join(folder, "impatient.yaml");
  const patience = Object.fromEntries(rules.map((rule) => [rule, "0s"]));
  await writeFile(path, JSON.stringify({ patience, alerts: { resolveAfter: "1s" }, ...more }));
  return path;
}

export function remediesAt(url: string, managementCluster: string) {
  async function post<Body>(path: string, body: object): Promise<{ status: number; body: Body }> {
    const headers = { "content-type": "application/json" };
    const response = await fetch(`${url}/api/v1/${path}`, { method: "POST", headers, body: JSON.stringify(body) });
    return { status: response.status, body: (await response.json()) as Body };
  }

  return {
    async plan(remedy: string, target: KubeObject): Promise<Plan> {
      const object = displayName(refTo(target));
      const { status, body } = await post<Plan>("plans", { managementCluster, remedy, object });
      if (status !== 200) throw new Error(`No plan: ${JSON.stringify(body)}`);
      return body;
    },
    /** Confirms in full, unless `changes` spoil that. */
    run: ({ id, object, acknowledgements }: Plan, changes: Partial<ActionRequest> = {}) =>
      post<Action | ActionProblem>("actions", {
        planId: id,
        reason: "Ticket 4711",
        confirm: object.split("/").at(-1),
        acknowledged: acknowledgements.map(({ id }) => id),
        ...changes,
      }),
    runGroup: (plans: Plan[]) =>
      post<GroupActionResult>("actions/group", {
        plans: plans.map(({ id, acknowledgements }) => ({
          planId: id,
          acknowledged: acknowledgements.map(({ id }) => id),
        })),
        reason: "Ticket 4711",
        confirm: `${plans[0]?.remedy} ${plans.length}`,
      }),
    async audit(): Promise<Action[]> {
      return ((await (await fetch(`${url}/api/v1/actions`)).json()) as ActionsResult).actions;
    },
  };
}
