import { useState, type ReactNode } from "react";
import { Elapsed } from "@/components/fleet/elapsed";
import { Icon } from "@/components/ui/icon";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Status } from "@/components/ui/status";
import { Name } from "@/components/ui/text";
import { useUrlState } from "@/components/ui/use-url-state";
import type { TreeNode } from "@/lib/api/views";
import { clusterUrl } from "./clusters-url";
import { ObjectDetail } from "./object-detail";

export function ObjectTree({ tree, managementCluster }: { tree: TreeNode; managementCluster: string }) {
  const { state: url, setState, linkTo } = useUrlState(clusterUrl);
  const [openGroups, setOpenGroups] = useState<Record<string, boolean>>({});
  const isSelected = (node: TreeNode) => node.type === "object" && node.key === url.object;
  const holdsSelection = (node: TreeNode) => findNode(node, isSelected) !== undefined;
  const isOpen = (group: TreeNode) => openGroups[group.key] || holdsSelection(group);

  const unlisted = holdsSelection(tree) ? null : url.object;
  const isCutShort = findNode(tree, ({ type }) => type === "more") !== undefined;

  function label(node: TreeNode) {
    if (node.type === "absent") return <ObjectLabel node={node} />;
    if (node.type === "more") return <span className="text-muted">{node.name}, not listed</span>;
    if (node.type === "group") {
      const toggle = () => {
        setOpenGroups({ ...openGroups, [node.key]: !isOpen(node) });
        if (holdsSelection(node)) void setState({ object: null });
      };
      return <GroupToggle node={node} isOpen={isOpen(node)} onClick={toggle} />;
    }
    return (
      <a
        {...linkTo({ object: isSelected(node) ? null : node.key })}
        aria-expanded={isSelected(node)}
        className="flex min-w-0 after:absolute after:inset-0"
      >
        <ObjectLabel node={node} />
      </a>
    );
  }

  return (
    <>
      {unlisted && isCutShort && (
        <section aria-label="Selected object" className="panel mb-4 overflow-hidden">
          <h3 className="px-3.5 py-2 font-semibold wrap-anywhere">{unlisted.split("/").slice(1).join("/")}</h3>
          <ObjectDetail managementCluster={managementCluster} objectKey={unlisted} />
        </section>
      )}
      {unlisted && !isCutShort && (
        <Notice tone="info" title="The selected object is not part of this cluster now.">
          <code>{url.object}</code> <TextLink {...linkTo({ object: null })}>Dismiss</TextLink>
        </Notice>
      )}
      <div className="panel overflow-hidden">
        <div aria-hidden className={`border-b border-line text-xs font-medium text-muted max-md:hidden ${TREE_GRID}`}>
          <span>Object</span>
          <span>State</span>
          <span>For</span>
          <span>Message</span>
        </div>
        <ul className="divide-y divide-line">
          {visibleLines(tree, isOpen).map(({ node, depth }) => (
            <li key={node.key} aria-level={depth + 1}>
              <TreeRow node={node} depth={depth} isSelected={isSelected(node)} managementCluster={managementCluster}>
                {label(node)}
              </TreeRow>
              {isSelected(node) && (
                <ObjectDetail
                  managementCluster={managementCluster}
                  objectKey={node.key}
                  isOutdated={node.tone === "unknown"}
                />
              )}
            </li>
          ))}
        </ul>
      </div>
    </>
  );
}

const TREE_GRID =
  "grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-4 px-3.5 py-2 md:grid-cols-[minmax(0,6fr)_9rem_5rem_minmax(0,5fr)]";

const INDENTS = ["", "pl-2 md:pl-5", "pl-4 md:pl-10", "pl-6 md:pl-15", "pl-8 md:pl-20", "pl-10 md:pl-25"];

interface RowProps {
  node: TreeNode;
  depth: number;
  isSelected: boolean;
  managementCluster: string;
  children: ReactNode;
}

function TreeRow({ node, depth, isSelected, managementCluster, children }: RowProps) {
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

function ObjectLabel({ node }: { node: TreeNode }) {
  return (
    <span className="flex min-w-0 gap-x-1 max-md:flex-col">
      <span className="text-muted max-md:truncate max-md:text-xs">{node.kind}</span>{" "}
      <Name className="font-semibold">{node.name}</Name>
    </span>
  );
}

function GroupToggle({ node, isOpen, onClick }: { node: TreeNode; isOpen: boolean; onClick: () => void }) {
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

export function findNode(node: TreeNode, matches: (node: TreeNode) => boolean): TreeNode | undefined {
  if (matches(node)) return node;
  for (const child of node.children) {
    const found = findNode(child, matches);
    if (found) return found;
  }
  return undefined;
}

interface TreeLine {
  node: TreeNode;
  depth: number;
}

/** The tree from top to bottom, without the members of closed groups. */
function visibleLines(node: TreeNode, isOpen: (group: TreeNode) => boolean, depth = 0): TreeLine[] {
  const children = node.type === "group" && !isOpen(node) ? [] : node.children;
  return [{ node, depth }, ...children.flatMap((child) => visibleLines(child, isOpen, depth + 1))];
}
