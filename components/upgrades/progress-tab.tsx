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
            {upgrades.filter(({ to }) => to === target).map((upgrade) => (
              <UpgradeLine key={clusterPath(upgrade)} upgrade={upgrade} />
            ))}
          </ul>
        </Section>
      ))}
      <Pager label="Pages" offset={offset} total={total} size={ROWS_PER_PAGE} linkTo={(offset) => linkTo({ offset })} />
    </>
  );
}
