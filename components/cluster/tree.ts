import type { TreeNode } from "@/lib/api/views";

export function findNode(node: TreeNode, matches: (node: TreeNode) => boolean): TreeNode | undefined {
  if (matches(node)) return node;
  for (const child of node.children) {
    const found = findNode(child, matches);
    if (found) return found;
  }
  return undefined;
}

export interface TreeLine {
  node: TreeNode;
  depth: number;
}

/** The tree from top to bottom, without the members of closed groups. */
export function visibleLines(node: TreeNode, isOpen: (group: TreeNode) => boolean, depth = 0): TreeLine[] {
  const children = node.type === "group" && !isOpen(node) ? [] : node.children;
  return [{ node, depth }, ...children.flatMap((child) => visibleLines(child, isOpen, depth + 1))];
}
