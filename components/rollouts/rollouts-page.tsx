"use client";

import { PageTitle } from "@/components/fleet/page-title";
import { ClearFilters, Filters } from "@/components/list/filters";
import { Pager } from "@/components/list/rows";
import { useList } from "@/components/list/use-list";
import { useView } from "@/components/live/use-view";
import { clusterPath, finishedUpgradesPath } from "@/components/paths";
import { Disclosure, PageHeading } from "@/components/ui/headings";
import { DownloadLink, TextLink } from "@/components/ui/link";
import { Empty, Notice, Pending } from "@/components/ui/notice";
import { clusterKey } from "@/lib/api/cluster-id";
import { formatDuration } from "@/lib/api/duration";
import { TARGET_VERSION } from "@/lib/api/vocabulary";
import { count } from "@/lib/api/words";
import type { View } from "@/server/features/queries";
import { AcceptedChecks } from "./accepted-checks";
import { TileLegend } from "./machine-tiles";
import { waveFilterOf, waveList, waveRequest, type WaveRow } from "./rollouts-url";
import { TargetMenu } from "./target-field";
import { CannotSee } from "./upgrade-readiness";
import { VersionChart } from "./version-chart";
import { needingAttention, WaveHeading } from "./wave-heading";
import { WaveLine } from "./wave-line";

type Wave = View<"rolloutsPage">;

export function RolloutsPage() {
  const list = useList(waveList);
  const { url, fields } = list;
  // The previous answer names its own version, so it cannot be taken for that of another.
  const { data: wave, error } = useView(waveRequest(url), { keepPrevious: true });
  const isVersion = url.to === "" || TARGET_VERSION.test(url.to);
  const { managementCluster, labelSelector } = waveList.filterOf(url);
  return (
    <>
      <PageTitle name="Rollouts" />
      <div role="search" aria-label="Rollouts" className="flex flex-wrap items-center gap-2">
        <TargetMenu {...fields.to} value={url.to || (wave?.to ?? "")} versions={wave?.versions ?? []} />
        <Filters list={list} />
        {isVersion && (
          <div className="ml-auto flex">
            <DownloadLink path="/api/v1/upgrades/wave/export" query={{ ...waveFilterOf(url), to: wave?.to }}>
              Export
            </DownloadLink>
          </div>
        )}
      </div>
      {(!wave || !isVersion) && <PageHeading title="Rollouts" />}
      {(!wave || error) && <Pending what="the clusters" error={error} />}
      {wave && isVersion && <WaveLists wave={wave} />}
      <div className="flex flex-col gap-1">
        {wave && isVersion && wave.cannotSee.length > 0 && <CannotSee lines={wave.cannotSee} isFolded />}
        <Disclosure summary="Versions and their end of support">
          <VersionChart />
        </Disclosure>
        <div className="flex flex-wrap justify-between gap-3">
          <TextLink
            href={finishedUpgradesPath({ managementCluster, labelSelector })}
            className="py-0.5 text-xs text-muted"
          >
            Finished upgrades
          </TextLink>
          <TileLegend />
        </div>
      </div>
    </>
  );
}

function WaveLists({ wave }: { wave: Wave }) {
  const list = useList(waveList);
  const { to, states, rows, folded, unread, medianDuration } = wave;
  const median = medianDuration === undefined ? "" : `, in ${formatDuration(medianDuration)} at the median`;
  const theRest = (state: "ready" | "done") =>
    `${folded[state]}${folded[state] < states[state] ? " more" : ""} ${folded[state] === 1 ? "is" : "are"} ${state}`;
  return (
    <>
      <WaveHeading to={to} states={states} field={list.fields.state} />
      {unread.map(({ managementCluster, problem }) => (
        <Notice key={managementCluster} tone="warning" title={`${managementCluster} may have more clusters:`}>
          {problem}
        </Notice>
      ))}
      <AcceptedChecks rows={rows} />
      <h2 className="sr-only">Clusters</h2>
      {rows.length === 0 ? (
        <Empty>
          {list.clearLink ? "No cluster matches." : "No clusters found."} <ClearFilters list={list} />
        </Empty>
      ) : (
        <div className="panel divide-y divide-line overflow-hidden">
          <WaveLines label="Clusters" rows={rows} />
          {(["ready", "done"] as const).map(
            (state) =>
              folded[state] > 0 && (
                <a
                  key={state}
                  {...list.fields.state.linkTo(state)}
                  className="block px-4 py-2.5 text-xs text-muted hover:bg-page"
                >
                  {theRest(state)}
                  {state === "done" && median} <span aria-hidden>›</span>
                </a>
              ),
          )}
        </div>
      )}
      <Pager page={wave} {...list.paging} />
      <OtherRollouts others={wave.others} />
    </>
  );
}

function WaveLines({ label, rows, isOther }: { label: string; rows: WaveRow[]; isOther?: boolean }) {
  const { url, linkTo } = useList(waveList);
  return (
    <ul aria-label={label} className="divide-y divide-line">
      {rows.map((row) => {
        const isOpen = url.open === clusterKey(row);
        const toggle = linkTo({ open: isOpen ? null : clusterKey(row) });
        return <WaveLine key={clusterPath(row)} row={row} isOpen={isOpen} toggle={toggle} isOther={isOther} />;
      })}
    </ul>
  );
}

function OtherRollouts({ others }: { others: Wave["others"] }) {
  const { linkTo } = useList(waveList);
  const { total, rows, states, keepTheirVersion } = others;
  if (total === 0) return null;
  const keep = total === 1 ? "keeps its version" : "keep their version";
  const title = `${count(total, "other rollout")}${keepTheirVersion ? ` ${keep}` : ""}`;
  return (
    <section className="flex flex-col gap-2">
      <h2 className="text-xs font-semibold text-muted">{[title, ...needingAttention(states)].join(" · ")}</h2>
      <div className="panel overflow-hidden">
        <WaveLines label="Other rollouts" rows={rows} isOther />
      </div>
      <Pager
        label="Pages of other rollouts"
        page={others}
        size={others.size}
        linkTo={(otherOffset) => linkTo({ otherOffset })}
      />
    </section>
  );
}
