import { Section } from "@/components/ui/section";
import { Status, type StatusTone } from "@/components/ui/status";
import type { Verdict } from "@/lib/api/vocabulary";

export const VERDICT_LOOKS: Record<Verdict, { tone: StatusTone; word: string }> = {
  blocked: { tone: "critical", word: "Blocked" },
  unchecked: { tone: "unknown", word: "Unchecked" },
  warnings: { tone: "warning", word: "Warnings" },
  ready: { tone: "fine", word: "Ready" },
};

export function VerdictStatus({ verdict }: { verdict: Verdict }) {
  return <Status tone={VERDICT_LOOKS[verdict].tone}>{VERDICT_LOOKS[verdict].word}</Status>;
}

export function CannotSee({ lines }: { lines: readonly string[] }) {
  return (
    <Section title="Not visible from a management cluster, and so not checked">
      <ul className="list-disc pl-5 text-xs text-muted">
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </Section>
  );
}
