import { FindingCard } from "@/components/finding/finding-card";
import { splitObject } from "@/components/ui/object-name";
import { useUrlState } from "@/components/ui/use-url-state";
import type { ClusterView, FindingRow } from "@/lib/api/views";
import { count } from "@/lib/api/words";
import { clusterUrl } from "./cluster-url";
import { findNode } from "./tree";

export function ClusterFindings({ cluster: { summary, findings, pending, tree } }: { cluster: ClusterView }) {
  const { state: url, linkTo } = useUrlState(clusterUrl);
  const advisories = findings.filter(({ severity }) => severity === "info");

  function linkToObject(object: string) {
    const { kind, name } = splitObject(object);
    const node = findNode(tree, (node) => node.type === "object" && node.kind === kind && node.name === name);
    return (
      node && linkTo({ tab: "objects", object: node.key }, { history: url.tab === "objects" ? "replace" : "push" })
    );
  }

  const card = (finding: FindingRow) => (
    <FindingCard key={finding.id} finding={finding} cluster={summary} linkToObject={linkToObject} />
  );

  return (
    <>
      {findings.filter(({ severity }) => severity !== "info").map(card)}
      {pending.length > 0 && (
        <details>
          <summary className="text-xs text-muted hover:text-ink">
            {pending.length} pending: seen, and not yet due
          </summary>
          <div className="mt-2 flex flex-col gap-4">{pending.map(card)}</div>
        </details>
      )}
      {advisories.length > 0 && (
        <details>
          <summary className="text-xs text-muted hover:text-ink">
            {count(advisories.length, "advisory that blocks", "advisories that block")} nothing today
          </summary>
          <div className="mt-2 flex flex-col gap-4">{advisories.map(card)}</div>
        </details>
      )}
    </>
  );
}
