import { Notice } from "@/components/ui/notice";
import { Status } from "@/components/ui/status";
import { count } from "@/lib/api/words";
import { canRun, PlanDetails } from "../plan-details";
import { TargetName } from "./target-name";
import { canRunInGroup, type Target } from "./use-group-plans";

interface Props {
  target: Target;
  isChosen: boolean;
  showsCost: boolean;
  onChoose: (isChosen: boolean) => void;
  acknowledged: string[];
  onAcknowledge: (ids: string[]) => void;
}

const BOX = "mt-0.5 size-4 shrink-0 accent-accent";

function whyLeftOut({ plan, error }: Target): string {
  if (!plan) return `No plan could be made. ${error?.message}`;
  if (!plan.groupable) return "It concerns a control plane Machine, so confirm it by itself, from its own row.";
  if (!plan.allowed) return plan.guards.flatMap(({ passed, detail }) => (passed ? [] : detail)).join("; ");
  return plan.writes === "off" ? `Writes to ${plan.managementCluster} are off.` : "You may not run this plan.";
}

/** A plan's warnings and acknowledgements are always in sight. The rest of it unfolds. */
export function TargetLine({ target, isChosen, showsCost, onChoose, acknowledged, onAcknowledge }: Props) {
  const { request, plan } = target;
  return (
    <li className="flex flex-col gap-1.5 px-3 py-2">
      {canRunInGroup(plan) ? (
        <label className="flex gap-2">
          <input
            type="checkbox"
            checked={isChosen}
            onChange={(event) => onChoose(event.target.checked)}
            className={BOX}
          />
          <TargetName target={request} />
        </label>
      ) : (
        <>
          <div className="flex items-start gap-2">
            <TargetName target={request} />
            <span className="shrink-0">
              <Status tone="warning">Left out</Status>
            </span>
          </div>
          <p>{whyLeftOut(target)}</p>
        </>
      )}
      {isChosen && showsCost && <p className="ml-6">{plan?.cost}</p>}
      {isChosen &&
        plan?.warnings.map((warning) => (
          <Notice key={warning} tone="warning" title="Warning.">
            {warning}
          </Notice>
        ))}
      {isChosen &&
        plan?.acknowledgements.map(({ id, text }) => (
          <label key={id} className="ml-6 flex gap-2">
            <input
              type="checkbox"
              checked={acknowledged.includes(id)}
              onChange={({ target: { checked } }) =>
                onAcknowledge([...acknowledged.filter((other) => other !== id), ...(checked ? [id] : [])])
              }
              className={BOX}
            />
            {text}
          </label>
        ))}
      {plan && (
        <details className={canRunInGroup(plan) ? "ml-6" : undefined}>
          <summary className="min-h-6 content-center text-xs text-muted hover:text-ink">
            Its plan{canRun(plan) && `: ${count(plan.guards.length, "check")}, ${count(plan.steps.length, "write")}`}
          </summary>
          <div className="flex flex-col gap-3 py-2">
            <PlanDetails plan={plan} />
          </div>
        </details>
      )}
    </li>
  );
}
