import type { ReactNode } from "react";
import { useFleet } from "@/components/fleet/fleet-context";
import { describeUnreadable } from "@/components/fleet/sync-status";
import { useIsCurrent } from "@/components/live/live-provider";
import { clustersPath } from "@/components/paths";
import { PageHeading } from "@/components/ui/headings";
import { TextLink } from "@/components/ui/link";
import type { TriageView } from "@/lib/api/views";
import { CLUSTER_STATES } from "@/lib/api/vocabulary";
import { count } from "@/lib/api/words";
import { explainCounts, headline } from "./headline";

export function TriageHeading({ triage }: { triage: TriageView }) {
  const fleet = useFleet();
  const isCurrent = useIsCurrent();
  const states = CLUSTER_STATES.filter((state) => triage.states[state] > 0);
  const unseen = describeUnreadable(fleet);
  return (
    <PageHeading
      title={headline(triage, fleet, isCurrent)}
      beside={
        <TextLink href="/maintenance" className="text-xs sm:ml-auto">
          Maintenance windows
        </TextLink>
      }
    >
      {!isCurrent && states.length > 0 && "Last known: "}
      {states.map((state, index) => (
        <Count key={state} href={clustersPath({ state })} isFirst={index === 0}>
          {triage.states[state]} {state}
        </Count>
      ))}
      {triage.rollingOut > 0 && <Count href="/rollouts">{triage.rollingOut} rolling out</Count>}
      {triage.pendingCount > 0 && <span className="whitespace-nowrap"> · {triage.pendingCount} pending</span>}
      {triage.silencedCount > 0 && (
        <Count href="/?silenced=true#silenced">{count(triage.silencedCount, "finding")} silenced</Count>
      )}
      {unseen && states.length > 0 && " · "}
      {unseen && <strong className="font-medium text-ink">{unseen}</strong>}
      <span className="block text-xs">{explainCounts(triage)}</span>
    </PageHeading>
  );
}

function Count({ href, isFirst, children }: { href: string; isFirst?: boolean; children: ReactNode }) {
  return (
    <>
      {!isFirst && " · "}
      <TextLink href={href} className="whitespace-nowrap">
        {children}
      </TextLink>
    </>
  );
}
