"use client";

import { PageTitle } from "@/components/shell/page-title";
import { PageHeading } from "@/components/ui/page-heading";
import { ObjectDetail } from "./object-detail";

/** For what no cluster's tree lists, such as a ClusterClass, a template or a provider's Pod. */
export function ObjectPage({ managementCluster, objectKey }: { managementCluster: string; objectKey: string }) {
  const [group, kind, namespace, name = "No object"] = objectKey.split("/");
  return (
    <>
      <PageTitle name={name} />
      <PageHeading above={[managementCluster, namespace].filter(Boolean).join(" / ")} title={name}>
        {[kind, group].filter(Boolean).join(" · ")}
      </PageHeading>
      <div className="panel overflow-hidden [&>section]:border-t-0">
        <h2 className="sr-only">The object</h2>
        <ObjectDetail managementCluster={managementCluster} objectKey={objectKey} />
      </div>
    </>
  );
}
