import { Link } from "@/components/ui/link";
import { Section } from "@/components/ui/section";
import type { RolloutsView } from "@/lib/api/views";
import { RolloutList } from "./rollout-list";

export function RolloutsStrip({ view: { rollouts, total } }: { view: RolloutsView }) {
  if (total === 0) return null;
  return (
    <Section title="Rollouts">
      <RolloutList rollouts={rollouts} />
      {rollouts.length < total && (
        <Link href="/rollouts" className="text-link self-start text-xs text-muted">
          All {total} rollouts
        </Link>
      )}
    </Section>
  );
}
