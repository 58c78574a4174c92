import { Fragment } from "react";
import { clustersPath } from "@/components/clusters/clusters-url";
import { useFleet } from "@/components/fleet/fleet-context";
import { useIsCurrent } from "@/components/live/live-provider";
import { Link } from "@/components/ui/link";
import { PageHeading } from "@/components/ui/page-heading";
import type { TriageView } from "@/lib/api/views";
import { CLUSTER_STATES } from "@/lib/api/vocabulary";
import { count } from "@/lib/api/words";
import { describeUnreadable, headline } from "./headline";

export function TriageHeading({ triage }: { triage: TriageView }) {
  const fleet = useFleet();
  const isCurrent = useIsCurrent();
  const states = CLUSTER_STATES.filter((state) => triage.states[state] > 0);
  const unseen = describeUnreadable(fleet);
  return (
    <PageHeading
      title={headline(triage, fleet, isCurrent)}
      beside={
        <Link href="/maintenance" className="text-link text-xs sm:ml-auto">
          Maintenance windows
        </Link>
      }
    >
      {!isCurrent && states.length > 0 && "Last known: "}
      {states.map((state, index) => (
        <Fragment key={state}>
          {index > 0 && " · "}
          <Link href={clustersPath({ state })} className="text-link whitespace-nowrap">
            {triage.states[state]} {state}
          </Link>
        </Fragment>
      ))}
      {triage.rollingOut > 0 && (
        <>
          {" · "}
          <Link href="/rollouts" className="text-link whitespace-nowrap">
            {triage.rollingOut} rolling out
          </Link>
        </>
      )}
      {triage.pendingCount > 0 && <span className="whitespace-nowrap"> · {triage.pendingCount} pending</span>}
      {triage.silencedCount > 0 && (
        <>
          {" · "}
          <Link href="/?silenced=true#silenced" className="text-link whitespace-nowrap">
            {count(triage.silencedCount, "finding")} silenced
          </Link>
        </>
      )}
      {unseen && states.length > 0 && " · "}
      {unseen && <strong className="font-medium text-ink">{unseen}</strong>}
    </PageHeading>
  );
}
