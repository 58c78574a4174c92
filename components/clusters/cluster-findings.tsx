import { FindingCard } from "@/components/findings/finding-card";
import { Disclosure } from "@/components/ui/headings";
import { splitObject } from "@/components/ui/text";
import { useUrlState } from "@/components/ui/use-url-state";
import type { FindingRow } from "@/lib/api/views";
import { count } from "@/lib/api/words";
import type { View } from "@/server/features/queries";
import { clusterUrl } from "./clusters-url";
import { findNode } from "./object-tree";

export function ClusterFindings({ cluster: { summary, findings, pending, tree } }: { cluster: View<"cluster"> }) {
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
        <Disclosure summary={`${pending.length} pending: seen, and not yet due`}>
          <div className="mt-2 flex flex-col gap-4">{pending.map(card)}</div>
        </Disclosure>
      )}
      {advisories.length > 0 && (
        <Disclosure
          summary={`${count(advisories.length, "advisory that blocks", "advisories that block")} nothing today`}
        >
          <div className="mt-2 flex flex-col gap-4">{advisories.map(card)}</div>
        </Disclosure>
      )}
    </>
  );
}
