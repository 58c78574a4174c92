import { Part } from "@/components/ui/headings";
import { Icon } from "@/components/ui/icon";
import { Notice } from "@/components/ui/notice";
import { formatDuration } from "@/lib/api/duration";
import type { Guard, Plan } from "@/lib/api/plans";
import { count } from "@/lib/api/words";
import { canRun } from "./remedies";
import { Steps } from "./steps";
import { WorkloadPart } from "./workload-part";

export function WritesNotice({ plan: { writes, managementCluster } }: { plan: Plan }) {
  switch (writes) {
    case "memory":
      return (
        <Notice tone="info" title="This changes only the copy in memory.">
          No cluster and no file is touched.
        </Notice>
      );
    case "off":
      return (
        <Notice tone="info" title={`Writes to ${managementCluster} are off.`}>
          Start Refloat with <code>--allow-writes</code>, or set <code>allowWrites</code> in its config entry.
        </Notice>
      );
    case "not-permitted":
      return (
        <Notice tone="info" title="You may read this plan, but not run it.">
          That takes an operator of this cluster.
        </Notice>
      );
    default:
      return null;
  }
}

function whyRefused({ guards, lacksRights }: Plan): string {
  const unsafe = guards.filter(({ id, passed }) => !passed && id !== "audit-log" && !(id === "dry-run" && lacksRights));
  const wait = Math.max(...unsafe.map(({ waitSeconds = Infinity }) => waitSeconds));
  if (Number.isFinite(wait)) return `It is only too early. Check again in ${formatDuration(wait * 1000)}.`;
  if (unsafe.length > 0)
    return `${count(unsafe.length, "check fails", "checks fail")}, so do not run this by hand either.`;
  return lacksRights
    ? "Only the right to write is missing. Every other check passes, so someone who has it may run the command below."
    : "Refloat cannot record it just now. Every other check passes.";
}

export function PlanDetails({ plan }: { plan: Plan }) {
  return (
    <>
      <p>{plan.cost}</p>
      {!plan.allowed && (
        <Notice role="alert" tone="critical" title="Refused.">
          {whyRefused(plan)}
        </Notice>
      )}
      <WritesNotice plan={plan} />
      <Guards title="Checked just now" guards={plan.guards} />
      {plan.podsAtStake && (
        <WorkloadPart
          title="Pods that would die"
          none="None, besides DaemonSets' and static Pods."
          workload={plan.podsAtStake}
          managementCluster={plan.managementCluster}
        />
      )}
      <Warnings plan={plan} />
      <Steps steps={plan.steps} showsCommands={!canRun(plan)} caveat={plan.kubectlCaveat} />
      {!canRun(plan) && plan.acknowledgements.length > 0 && (
        <Part title="What Refloat cannot see, and you would have to vouch for">
          {plan.acknowledgements.map(({ id, text }) => (
            <p key={id}>{text}</p>
          ))}
        </Part>
      )}
    </>
  );
}

export const Warnings = ({ plan }: { plan: Plan }) =>
  plan.warnings.map((warning) => (
    <Notice key={warning} tone="warning" title="Warning.">
      {warning}
    </Notice>
  ));

/** Lists guards, the failed ones first. */
export function Guards({ title, guards }: { title: string; guards: readonly Guard[] }) {
  if (guards.length === 0) return null;
  return (
    <Part title={title}>
      <ul aria-label={title} className="flex flex-col gap-0.5">
        {guards
          .toSorted((a, b) => Number(a.passed) - Number(b.passed))
          .map(({ id, passed, unchecked, detail }) => (
            <li key={id} className={`relative flex gap-2 ${passed ? "" : "font-medium text-critical"}`}>
              <span className={`mt-1 ${passed && !unchecked ? "text-live" : ""}`}>
                <Icon name={unchecked ? "question" : passed ? "check" : "diamond"} />
              </span>
              <span>
                {passed ? !unchecked && <span className="sr-only">Passed: </span> : "Failed: "}
                {detail}
              </span>
            </li>
          ))}
      </ul>
    </Part>
  );
}
