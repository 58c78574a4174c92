"use client";

import { Chips } from "@/components/list/filters";
import { ListPage } from "@/components/list/list-page";
import { Pager, Rows } from "@/components/list/rows";
import { useList } from "@/components/list/use-list";
import { useView } from "@/components/live/use-view";
import { ROLLOUT_STATES } from "@/lib/api/vocabulary";
import { TileLegend } from "./machine-tiles";
import { ROLLOUT_LOOKS, RolloutLines } from "./rollout-lines";
import { rolloutList, rolloutsRequest } from "./rollouts-url";

export function RolloutsPage() {
  const list = useList(rolloutList);
  const query = useView(rolloutsRequest(list.url), { keepPrevious: true });
  return (
    <ListPage title="Rollouts" isLive list={list}>
      <Chips
        label="State"
        field={list.fields.state}
        values={ROLLOUT_STATES}
        wordOf={(state) => ROLLOUT_LOOKS[state].word}
        counts={query.data?.states}
      />
      <Rows
        list={list}
        query={query}
        what="the rollouts"
        empty="Refloat sees no rollout."
        noMatch="No rollout matches."
      >
        {(page) => (
          <section aria-label="Rollouts" className="flex flex-col gap-3">
            <RolloutLines rollouts={page.rollouts} />
            <div className="flex flex-wrap justify-between gap-3">
              <TileLegend />
              <Pager page={page} {...list.paging} />
            </div>
          </section>
        )}
      </Rows>
    </ListPage>
  );
}
