// Replacements for sentences about something outside the scope. They name nothing.
import { ruleOf, RULES } from "@/lib/rules";

export const WITHHELD = "The details lie outside your scope";

export const OUTSIDE_SUMMARY = "The cause lies outside your scope";

export const OUTSIDE_ADVICE =
  "Part of the cause lies outside your scope. Before you change anything, ask someone who can see all of it.";

/** The rules whose findings on a Cluster may be worded from its twin. */
export const TWIN_SUMMARIES = Object.fromEntries(
  RULES.filter((it) => it.mayTellOfTwin).map((it) => [it.id, it.tenantSummary]),
);

export const summaryOfRule = (rule: string): string => ruleOf(rule)?.tenantSummary ?? OUTSIDE_SUMMARY;
