import { clusterPath } from "@/components/cluster/cluster-url";
import { RemedyButtons } from "@/components/remedy/remedy-buttons";
import { Link } from "@/components/ui/link";
import { Status, type StatusTone } from "@/components/ui/status";
import type { MoveSide as Side } from "@/lib/api/moves";
import type { MoveRow } from "@/lib/api/views";

const ROLES = { source: "Source", target: "Target" };

const VERDICTS: Record<Side["verdict"], { tone: StatusTone; word: string }> = {
  safe: { tone: "fine", word: "Safe to resume" },
  unsafe: { tone: "critical", word: "Do not resume" },
  whole: { tone: "unknown", word: "Whole, but check for other copies first" },
  undecided: { tone: "unknown", word: "Do not resume yet" },
};

/** Every side opens the plan, because that is where a refusal is explained. */
export function MoveSide({ move: { namespace, name, sides }, side }: { move: MoveRow; side: Side }) {
  const { role, managementCluster, verdict, faults } = side;
  const { tone, word } = VERDICTS[verdict];
  const isEither = verdict === "safe" && sides.every((other) => other.verdict === "safe");
  return (
    <div
      role="group"
      aria-label={ROLES[role]}
      className={`flex items-start justify-between gap-3 rounded-md border p-3 ${verdict === "safe" ? "border-accent" : "border-line"}`}
    >
      <div className="flex flex-col items-start gap-0.5">
        <p className="text-muted">
          {ROLES[role]}{" "}
          <Link href={clusterPath({ managementCluster, namespace, name })} className="text-link font-semibold text-ink">
            {managementCluster}
          </Link>
        </p>
        <Status tone={tone}>{isEither ? `${word}, if the other stays paused` : word}</Status>
        {faults.map((fault) => (
          <p key={fault} className="text-xs text-muted">
            {fault}
          </p>
        ))}
      </div>
      <RemedyButtons
        offers={[{ managementCluster, remedy: "resume", object: `Cluster/${namespace}/${name}` }]}
        label={verdict === "safe" || verdict === "whole" ? undefined : "Why not"}
        className="shrink-0"
      />
    </div>
  );
}
