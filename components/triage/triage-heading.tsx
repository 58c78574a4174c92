import { Fragment } from "react";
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
        <Fragment key={state}>
          {index > 0 && " · "}
          <TextLink href={clustersPath({ state })} className="whitespace-nowrap">
            {triage.states[state]} {state}
          </TextLink>
        </Fragment>
      ))}
      {triage.rollingOut > 0 && (
        <>
          {" · "}
          <TextLink href="/rollouts" className="whitespace-nowrap">
            {triage.rollingOut} rolling out
          </TextLink>
        </>
      )}
      {triage.pendingCount > 0 && <span className="whitespace-nowrap"> · {triage.pendingCount} pending</span>}
      {triage.silencedCount > 0 && (
        <>
          {" · "}
          <TextLink href="/?silenced=true#silenced" className="whitespace-nowrap">
            {count(triage.silencedCount, "finding")} silenced
          </TextLink>
        </>
      )}
      {unseen && states.length > 0 && " · "}
      {unseen && <strong className="font-medium text-ink">{unseen}</strong>}
      <span className="block text-xs">{explainCounts(triage)}</span>
    </PageHeading>
  );
}
