// Where a plan that an assistant has made ends: a person reads it afresh, and decides.
import { notFound } from "next/navigation";
import { page, type UrlProps } from "@/app/_server/access";
import { PlanPage } from "@/components/remedies/plan-page";
import { REMEDY_LABELS } from "@/lib/api/action-labels";
import { planRequest } from "@/lib/api/plans";

export default page(async (_, { searchParams }: UrlProps) => {
  const { managementCluster, remedy, object } = await searchParams;
  const { data: request } = planRequest.safeParse({ managementCluster, remedy, object });
  return request && Object.hasOwn(REMEDY_LABELS, request.remedy) ? <PlanPage request={request} /> : notFound();
});
