import type { ReactNode } from "react";
import { Elapsed } from "@/components/fleet/elapsed";
import { Icon } from "@/components/ui/icon";
import { Name } from "@/components/ui/name";
import { Status } from "@/components/ui/status";
import type { TreeNode } from "@/lib/api/views";

export const TREE_GRID =
  "grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-4 px-3.5 py-2 md:grid-cols-[minmax(0,6fr)_9rem_5rem_minmax(0,5fr)]";

const INDENTS = ["", "pl-2 md:pl-5", "pl-4 md:pl-10", "pl-6 md:pl-15", "pl-8 md:pl-20", "pl-10 md:pl-25"];

interface Props {
  node: TreeNode;
  depth: number;
  isSelected: boolean;
  managementCluster: string;
  children: ReactNode;
}

export function TreeRow({ node, depth, isSelected, managementCluster, children }: Props) {
  const indent = INDENTS[Math.min(depth, INDENTS.length - 1)];
  return (
    <div className={`relative ${TREE_GRID} ${isSelected ? "bg-raised" : "hover:bg-page"}`}>
      <div className={`flex ${indent}`}>{children}</div>
      <Status tone={node.tone}>{node.state}</Status>
      <span className="text-xs text-muted max-md:hidden">
        <Elapsed since={node.since} managementCluster={managementCluster} />
      </span>
      {node.message && (
        <p
          className={`text-xs wrap-anywhere text-muted max-md:col-span-2 md:pl-0! ${isSelected ? "" : "line-clamp-2"} ${indent}`}
        >
          {node.message}
        </p>
      )}
    </div>
  );
}

export function ObjectLabel({ node }: { node: TreeNode }) {
  return (
    <span className="flex min-w-0 gap-x-1 max-md:flex-col">
      <span className="text-muted max-md:truncate max-md:text-xs">{node.kind}</span>{" "}
      <Name className="font-semibold">{node.name}</Name>
    </span>
  );
}

export function GroupToggle({ node, isOpen, onClick }: { node: TreeNode; isOpen: boolean; onClick: () => void }) {
  return (
    <button
      type="button"
      aria-expanded={isOpen}
      onClick={onClick}
      className="flex items-center gap-1 font-semibold after:absolute after:inset-0"
    >
      <Icon name={isOpen ? "down" : "right"} />
      {node.name}
    </button>
  );
}
