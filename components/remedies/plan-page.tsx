"use client";

import { PageTitle } from "@/components/fleet/page-title";
import { PageHeading } from "@/components/ui/headings";
import type { PlanRequest } from "@/lib/api/plans";
import { remedyLabel } from "./remedies";
import { RemedyButtons } from "./remedy-buttons";

/** The link that leads here may come from anyone, so it opens nothing by itself and fills nothing in. */
export function PlanPage({ request }: { request: PlanRequest }) {
  const { managementCluster, remedy, object } = request;
  return (
    <>
      <PageTitle name={remedyLabel(remedy)} />
      <PageHeading above="A link proposes a remedy" title={remedyLabel(remedy)}>
        On <code>{object}</code> in {managementCluster}
      </PageHeading>
      <div className="panel flex flex-col items-start gap-3 p-4">
        <p>
          This link has changed nothing. Refloat will read the cluster afresh and show you its checks and the exact
          change. It writes only if you then confirm, and the audit log will name you.
        </p>
        <RemedyButtons offers={[request]} label="Read the plan" />
      </div>
    </>
  );
}
