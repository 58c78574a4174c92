import { clusterPath } from "@/components/cluster/cluster-url";
import { useView } from "@/components/live/use-view";
import { FilterLink } from "@/components/ui/filter-link";
import { Pager } from "@/components/ui/pager";
import { Empty, Pending } from "@/components/ui/placeholder";
import { Section } from "@/components/ui/section";
import { useUrlState } from "@/components/ui/use-url-state";
import { UPGRADE_PHASES } from "@/lib/api/vocabulary";
import { PHASE_LOOKS, UpgradeLine } from "./upgrade-line";
import { ROWS_PER_PAGE, upgradesRequest, upgradesUrl } from "./upgrades-url";

export function ProgressTab() {
  const { state: url, linkTo } = useUrlState(upgradesUrl);
  const { data: view, error } = useView(upgradesRequest(url), { keepPrevious: true });
  if (!view) return <Pending what="the upgrades" error={error} />;
  const { upgrades, phases, offset, total } = view;
  const targets = [...new Set(upgrades.map(({ to }) => to))];
  const isFiltered = url.phase ?? (url.managementCluster || url.labelSelector);
  return (
    <>
      <div role="group" aria-label="Phase" className="flex flex-wrap gap-1">
        {[null, ...UPGRADE_PHASES].map((phase) => (
          <FilterLink
            key={phase ?? "all"}
            link={linkTo({ phase, offset: null })}
            isChosen={phase === url.phase}
            amount={phase ? phases[phase] : Object.values(phases).reduce((sum, amount) => sum + amount)}
          >
            {phase ? PHASE_LOOKS[phase].word : "All"}
          </FilterLink>
        ))}
      </div>
      {total === 0 && <Empty>{isFiltered ? "No upgrade matches." : "Refloat sees no upgrade."}</Empty>}
      {targets.map((target) => (
        <Section key={target} title={`To ${target}`}>
          <ul className="panel divide-y divide-line overflow-hidden">
            {upgrades
              .filter(({ to }) => to === target)
              .map((upgrade) => (
                <UpgradeLine key={clusterPath(upgrade)} upgrade={upgrade} />
              ))}
          </ul>
        </Section>
      ))}
      <Pager label="Pages" offset={offset} total={total} size={ROWS_PER_PAGE} linkTo={(offset) => linkTo({ offset })} />
    </>
  );
}
