"use client";

import { useQuery } from "@tanstack/react-query";
import { ListPage } from "@/components/list/list-page";
import { Rows } from "@/components/list/rows";
import { useList } from "@/components/list/use-list";
import { FinishedList } from "./finished-list";
import { finishedList, finishedOptions, finishedRequest } from "./rollouts-url";

export function FinishedPage() {
  const list = useList(finishedList);
  const query = useQuery(finishedOptions(finishedRequest(list.url)));
  return (
    <ListPage title="Finished upgrades" list={list}>
      <Rows
        list={list}
        query={query}
        paging={list.paging}
        what="the finished upgrades"
        empty="No finished upgrade is on record."
      >
        {({ upgrades }) => <FinishedList upgrades={upgrades} />}
      </Rows>
    </ListPage>
  );
}
