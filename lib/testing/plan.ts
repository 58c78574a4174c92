import type { Plan } from "@/lib/api/plans";
import { NOW } from "@/lib/demo/cluster";
import type { Draft, Drafts } from "@/lib/demo/draft";
import type { Diagnosis } from "@/lib/diagnosis/diagnosis";
import { displayName, refTo } from "@/lib/kube/identity";
import { planRemedy } from "@/lib/remedies/plan";
import { diagnose } from "./diagnose";

export const planOn = (diagnosis: Diagnosis, managementCluster: string, remedy: string, object: Draft): Plan =>
  planRemedy(diagnosis, { managementCluster, remedy, object: displayName(refTo(object)) }, { now: NOW }).plan;

export const planFor = (draft: Drafts, remedy: string, object: Draft): Plan =>
  planOn(diagnose(draft), "mgmt", remedy, object);

/** The ids of the remedy's own guards that refuse it. They must do so whether or not a finding offers it. */
export const objections = ({ guards }: Plan): string[] =>
  guards.filter(({ passed, id }) => !passed && id !== "offered").map(({ id }) => id);
