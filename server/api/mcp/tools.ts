// Each tool reads public routes, and takes its input from their definitions. None can write.
import { z } from "zod";
import { changesQuery } from "@/lib/api/changes";
import { clusterId } from "@/lib/api/clusters";
import { pageQuery } from "@/lib/api/filters";
import { incidentFilter, incidentQuery } from "@/lib/api/incidents";
import { previewQuery } from "@/lib/api/plans";
import { refusal } from "@/lib/api/problem";
import { findings } from "@/server/features/findings/queries";
import { readiness } from "@/server/features/moves/queries";
import type { Ask } from "@/server/features/operations";
import { upgradeReadiness } from "@/server/features/rollouts/queries";

export interface ToolContext {
  ask: Ask;
  /** Where a person reaches Refloat, without a trailing slash. */
  consoleUrl: string;
  /** Set where nothing is on record from before this time. */
  historySince?: string;
}

interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  description: string;
  input: Shape;
  call(context: ToolContext, input: z.infer<z.ZodObject<Shape>>): Promise<object>;
}

const defineTool = <Shape extends z.ZodRawShape>(tool: Tool<Shape>) => tool as unknown as Tool;

const paging = { limit: z.int().min(1).max(25).default(10), cursor: pageQuery.shape.cursor };

/** What cannot be read must reach the assistant with every list, or it would take a short one for good news. */
async function unreadOf(ask: Ask, filter: { managementCluster?: string; namespace?: string; cluster?: string }) {
  const { managementCluster, namespace, cluster } = filter;
  return (await ask("/api/v1/check", { managementCluster, namespace, cluster })).unread;
}

export const TOOLS: Record<string, Tool> = {
  list_findings: defineTool({
    description:
      "The root causes that hold up Cluster API clusters now, the worst first, with evidence, advice and the remedies on offer. " +
      "Unless unread is empty, findings may be missing.",
    input: { ...findings.input, ...paging },
    call: async ({ ask }, input) => ({ ...(await ask("/api/v1/findings", input)), unread: await unreadOf(ask, input) }),
  }),

  get_cluster: defineTool({
    description: "One cluster's state, version and labels, with its findings, pending faults and rollouts.",
    input: clusterId.partial({ managementCluster: true }).shape,
    async call({ ask }, { managementCluster, namespace, name }) {
      const filter = { managementCluster, cluster: `${namespace}/${name}` };
      const { findings, pending, unread } = await ask("/api/v1/check", filter);
      const inNamespace = await ask("/api/v1/clusters", { managementCluster, namespace });
      // A move leaves a cluster of one name in two management clusters.
      const clusters = inNamespace.clusters.filter((cluster) => cluster.name === name);
      if (clusters.length === 0 && unread.length === 0) throw refusal(404, "Not found", "No such cluster is visible.");
      return { clusters, findings, pending, rollouts: (await ask("/api/v1/rollouts", filter)).rollouts, unread };
    },
  }),

  list_incidents: defineTool({
    description: "Past and present openings of findings, by time, label, rule and state.",
    input: { ...incidentFilter.shape, ...paging },
    call: async ({ ask, historySince }, input) => ({ ...(await ask("/api/v1/incidents", input)), historySince }),
  }),

  get_incident: defineTool({
    description:
      "One incident's evidence, the changes before it, people's notes, the remedies that were run, and its end.",
    input: incidentQuery.shape,
    call: async ({ ask, consoleUrl }, { id }) => ({
      ...(await ask("/api/v1/incidents/record", { id })),
      url: `${consoleUrl}/incidents/${encodeURIComponent(id)}`,
    }),
  }),

  list_changes: defineTool({
    description:
      "Changes to the specs of Clusters, classes, groups, templates and providers, with their field managers. " +
      "That one came before a fault does not prove it the cause.",
    input: { ...changesQuery.shape, ...paging },
    call: async ({ ask, historySince }, input) => ({ ...(await ask("/api/v1/changes", input)), historySince }),
  }),

  get_upgrade_readiness: defineTool({
    description: "Whether each cluster is ready for a Kubernetes version, and what stands in the way.",
    input: { ...upgradeReadiness.input, ...paging },
    call: ({ ask }, input) => ask("/api/v1/upgrades/readiness", input),
  }),

  get_move_readiness: defineTool({
    description: "What clusterctl move would take from a namespace, leave behind or refuse.",
    input: readiness.input,
    call: ({ ask }, input) => ask("/api/v1/moves/readiness", input),
  }),

  plan_remedy: defineTool({
    description:
      "Runs a remedy's safety checks and describes its steps. It changes nothing. " +
      "To have it run, give confirmUrl to a person, who reads a fresh plan there and decides.",
    input: previewQuery.shape,
    async call({ ask, consoleUrl }, input) {
      const { steps, kubectlCaveat, dryRun, ...plan } = await ask("/api/v1/plans/preview", input);
      const { managementCluster, remedy, object, allowed } = plan;
      const query = new URLSearchParams({ managementCluster, remedy, object });
      return {
        ...plan,
        steps: steps.map(({ description, object, before, after }) => ({ description, object, before, after })),
        confirmUrl: allowed ? `${consoleUrl}/plan?${query.toString()}` : undefined,
      };
    },
  }),
};
