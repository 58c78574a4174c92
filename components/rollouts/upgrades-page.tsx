"use client";

import { useQuery } from "@tanstack/react-query";
import { Chips } from "@/components/list/filters";
import { ListPage } from "@/components/list/list-page";
import { Pager, Rows } from "@/components/list/rows";
import { useList } from "@/components/list/use-list";
import { useView } from "@/components/live/use-view";
import { clusterPath } from "@/components/paths";
import { Section } from "@/components/ui/headings";
import { Tabs } from "@/components/ui/tabs";
import { UPGRADE_PHASES } from "@/lib/api/vocabulary";
import { FinishedList } from "./finished-list";
import { finishedOptions, finishedRequest, upgradeList, upgradesRequest } from "./rollouts-url";
import { PHASE_LOOKS, UpgradeLine } from "./upgrade-line";
import { ReadinessTab } from "./upgrade-readiness";
import { VersionChart } from "./version-chart";

const TITLES = { progress: "Progress", readiness: "Readiness", finished: "Finished" };

export function UpgradesPage() {
  const list = useList(upgradeList);
  const { tab } = list.url;
  return (
    <ListPage title="Upgrades" isLive list={list}>
      <VersionChart />
      <Tabs
        label="Upgrades"
        titles={TITLES}
        current={tab}
        linkTo={(tab, options) => list.linkTo({ tab, offset: null }, options)}
      />
      {tab === "progress" && <ProgressTab />}
      {tab === "readiness" && <ReadinessTab />}
      {tab === "finished" && <FinishedTab />}
    </ListPage>
  );
}

function ProgressTab() {
  const list = useList(upgradeList);
  const query = useView(upgradesRequest(list.url), { keepPrevious: true });
  return (
    <>
      <Chips
        label="Phase"
        field={list.fields.phase}
        values={UPGRADE_PHASES}
        wordOf={(phase) => PHASE_LOOKS[phase].word}
        counts={query.data?.phases}
      />
      <Rows
        list={list}
        query={query}
        what="the upgrades"
        empty="Refloat sees no upgrade."
        noMatch="No upgrade matches."
      >
        {({ upgrades, ...page }) => (
          <>
            {[...new Set(upgrades.map(({ to }) => to))].map((target) => (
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
            <Pager page={page} {...list.paging} />
          </>
        )}
      </Rows>
    </>
  );
}

function FinishedTab() {
  const list = useList(upgradeList);
  const query = useQuery(finishedOptions(finishedRequest(list.url)));
  return (
    <Rows list={list} query={query} what="the finished upgrades" empty="No finished upgrade is on record.">
      {({ upgrades, total }) => (
        <>
          <FinishedList upgrades={upgrades} />
          <Pager page={{ offset: list.url.offset, total }} {...list.paging} />
        </>
      )}
    </Rows>
  );
}
