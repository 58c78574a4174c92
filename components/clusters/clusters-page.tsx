"use client";

import { useState } from "react";
import { STATE_WORDS } from "@/components/fleet/cluster-status";
import { Chip, Chips } from "@/components/list/filters";
import { ListPage } from "@/components/list/list-page";
import { Rows } from "@/components/list/rows";
import { useList } from "@/components/list/use-list";
import { useView } from "@/components/live/use-view";
import { CLUSTER_STATES } from "@/lib/api/vocabulary";
import type { View } from "@/server/features/queries";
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
      <VersionSpread versions={query.data?.versions ?? []} />
      <Rows list={list} query={query} what="the clusters" empty="No clusters found." noMatch="No cluster matches.">
        {(view) => <ClusterTable view={view} onScroll={setFirstRow} />}
      </Rows>
    </ListPage>
  );
}

function VersionSpread({ versions }: { versions: View<"clusters">["versions"] }) {
  const { url, linkTo } = useList(clusterList);
  const chipsOf = (name: "version" | "workerVersion", counted: "clusters" | "workers", prefix: string) => {
    const none = { version: null, workerVersion: null };
    const field = { value: url[name], linkTo: (version: string) => linkTo({ ...none, [name]: version }) };
    const listed = versions.flatMap((row) => (row[counted] ? { version: row.version, amount: row[counted] } : []));
    // The filter in force stays visible, even if no cluster runs that version.
    const isListed = !field.value || listed.some(({ version }) => version === field.value);
    return (isListed ? listed : [...listed, { version: field.value, amount: undefined }]).map(({ version, amount }) => (
      <Chip key={`${name} ${version}`} field={field} value={version} amount={amount}>
        {`${prefix}${version}${amount === undefined ? "" : " ·"}`}
      </Chip>
    ));
  };
  const chips = [...chipsOf("version", "clusters", ""), ...chipsOf("workerVersion", "workers", "workers ")];
  if (chips.length === 0) return null;
  const any = { value: url.version || url.workerVersion, linkTo: () => linkTo({ version: null, workerVersion: null }) };
  return (
    <div role="group" aria-label="Kubernetes version" className="-mt-2 flex flex-wrap gap-1">
      <Chip field={any} value="">
        Any version
      </Chip>
      {chips}
    </div>
  );
}
