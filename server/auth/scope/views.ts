import type { ManagementClusterView, TreeNode, ViewRequest, Views } from "@/lib/api/views";
import { displayName, parseObjectKey } from "@/lib/kube/identity";
import { slice } from "@/lib/views/paging";
import type { ScopeFilter } from "./scope-filter";
import { mayCheckMove, scopeMoves, scopeReadiness } from "./moves";
import type { Scope } from "./scope";

/** Renders from the scoped diagnosis, and lists only the management clusters that pass. */
export type Render = <Request extends ViewRequest>(
  request: Request,
  lists?: (managementCluster: string) => boolean,
) => Views[Request["view"]];

function seesKey(scope: Scope, managementCluster: string, key: string): boolean {
  const ref = parseObjectKey(key);
  return ref !== undefined && scope.seesObject(managementCluster, displayName(ref));
}

/** The key of an absent object follows its parent's. */
function prune(node: TreeNode, sees: (key: string) => boolean): TreeNode {
  const children = node.children.filter(({ type, key }) => type === "group" || sees(key.split(" ").at(-1) ?? ""));
  return { ...node, children: children.map((child) => prune(child, sees)) };
}

const scopeManagementCluster = (scope: Scope, view: ManagementClusterView): ManagementClusterView =>
  scope.seesAllOf(view.name) ? view : { ...view, providers: undefined, capiVersion: undefined, notChecked: [] };

/** Every view needs a case here, so a new one does not compile until someone has decided who sees what of it. */
export function scopeView(filter: ScopeFilter, render: Render, request: ViewRequest): Views[keyof Views] {
  const { scope } = filter;
  switch (request.view) {
    // These read only the diagnosis's lists, which are scoped already.
    case "triage":
    case "finding":
    case "search":
    case "clusters":
    case "rollouts":
    case "namespaces":
      return render(request);
    case "fleet": {
      const fleet = render(request);
      return {
        ...fleet,
        managementClusters: fleet.managementClusters.map((view) => scopeManagementCluster(scope, view)),
      };
    }
    case "moves": {
      const { rows } = render({ ...request, managementCluster: undefined, offset: 0, limit: Number.MAX_SAFE_INTEGER });
      return slice(scopeMoves(scope, rows, request, { objectCount: 0, differences: 0 }), request);
    }
    case "readiness": {
      const readiness = mayCheckMove(scope, request) ? render(request) : null;
      return readiness && scopeReadiness(filter, readiness);
    }
    case "providers": {
      const reports = render(request, (name) => scope.seesAllOf(name));
      return reports;
    }
    case "cluster": {
      const { managementCluster } = request;
      const view = render(request);
      if (!view) return null;
      const events = view.events.filter(({ object }) => scope.seesObject(managementCluster, object));
      return { ...view, events, tree: prune(view.tree, (key) => seesKey(scope, managementCluster, key)) };
    }
    case "object":
      return seesKey(scope, request.managementCluster, request.key) ? render(request) : null;
  }
}
