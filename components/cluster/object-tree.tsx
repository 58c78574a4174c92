import { useState } from "react";
import { Notice } from "@/components/ui/notice";
import { useUrlState } from "@/components/ui/use-url-state";
import type { TreeNode } from "@/lib/api/views";
import { clusterUrl } from "./cluster-url";
import { ObjectDetail } from "./object-detail";
import { GroupToggle, ObjectLabel, TREE_GRID, TreeRow } from "./tree-row";
import { findNode, visibleLines } from "./tree";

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
          <code>{url.object}</code>{" "}
          <a {...linkTo({ object: null })} className="text-link">
            Dismiss
          </a>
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
              {isSelected(node) && <ObjectDetail managementCluster={managementCluster} objectKey={node.key} />}
            </li>
          ))}
        </ul>
      </div>
    </>
  );
}
