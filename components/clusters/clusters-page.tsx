"use client";

import { useState } from "react";
import { STATE_WORDS } from "@/components/fleet/cluster-status";
import { Chip, Chips } from "@/components/list/filters";
import { ListPage } from "@/components/list/list-page";
import { Rows } from "@/components/list/rows";
import { useList, type UrlField } from "@/components/list/use-list";
import { useView } from "@/components/live/use-view";
import type { ClustersView } from "@/lib/api/views";
import { CLUSTER_STATES } from "@/lib/api/vocabulary";
import { ClusterTable } from "./cluster-table";
import { clusterList, clustersRequest } from "./clusters-url";

export function ClustersPage() {
  const list = useList(clusterList);
  const [firstRow, setFirstRow] = useState(0);
  const query = useView(clustersRequest(list.url, firstRow), { keepPrevious: true });
  return (
    <ListPage title="Clusters" isLive list={list} searchHint="Name, namespace, provider or version">
      <Chips
        label="State"
        field={list.fields.state}
        values={CLUSTER_STATES}
        wordOf={(state) => STATE_WORDS[state]}
        counts={query.data?.states}
      />
      <VersionSpread field={list.fields.version} versions={query.data?.versions ?? []} />
      <Rows list={list} query={query} what="the clusters" empty="No clusters found." noMatch="No cluster matches.">
        {(view) => <ClusterTable view={view} onScroll={setFirstRow} />}
      </Rows>
    </ListPage>
  );
}

function VersionSpread({ field, versions }: { field: UrlField; versions: ClustersView["versions"] }) {
  // The filter in force stays visible, even if no cluster runs that version.
  const isListed = !field.value || versions.some(({ version }) => version === field.value);
  const choices = isListed ? versions : [...versions, { version: field.value, clusters: undefined }];
  if (choices.length === 0) return null;
  return (
    <div role="group" aria-label="Kubernetes version" className="-mt-2 flex flex-wrap gap-1">
      <Chip field={field} value="">
        Any version
      </Chip>
      {choices.map(({ version, clusters }) => (
        <Chip key={version} field={field} value={version} amount={clusters}>
          {clusters === undefined ? version : `${version} ·`}
        </Chip>
      ))}
    </div>
  );
}
