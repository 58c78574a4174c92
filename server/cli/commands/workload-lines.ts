import type { WorkloadEvidence } from "@/lib/api/workloads";

/** What a look into a workload cluster has shown, a line each. `none` stands in if it showed nothing. */
export function workloadLines({ readAt, notChecked, evidence, omitted }: WorkloadEvidence, none: string): string[] {
  if (notChecked) return [`Not checked: ${notChecked}`];
  const lines = evidence.map(({ object, detail }) => `${object}: ${detail}`);
  return [...(lines.length > 0 ? lines : [none]), ...(omitted ? [`And ${omitted} more`] : []), `Read at ${readAt}`];
}
