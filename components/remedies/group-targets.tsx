import { useEffect, useState } from "react";
import { Place } from "@/components/fleet/place";
import { post } from "@/components/live/api";
import { Checkbox } from "@/components/ui/fields";
import { Disclosure } from "@/components/ui/headings";
import { Status } from "@/components/ui/status";
import { shortObject } from "@/components/ui/text";
import type { Plan, PlanRequest } from "@/lib/api/plans";
import { count } from "@/lib/api/words";
import { Acknowledgements } from "./confirm-form";
import { PlanDetails, Warnings } from "./plan-details";
import { canRun, type RunnablePlan } from "./remedies";

interface Target {
  request: PlanRequest;
  plan?: Plan;
  /** Why no plan could be made. */
  error?: Error;
}

export const canRunInGroup = (plan: Plan | undefined): plan is RunnablePlan => plan?.groupable === true && canRun(plan);

/** The targets that have been planned so far. One at a time, because each plan lists a namespace on the API server. */
export function useGroupPlans(requests: readonly PlanRequest[]): Target[] {
  const [targets, setTargets] = useState<Target[]>([]);
  useEffect(() => {
    const closed = new AbortController();
    async function planAll() {
      for (const [index, request] of requests.entries()) {
        const answer = await post("/api/v1/plans", request, { signal: closed.signal }).then(
          (plan) => ({ plan }),
          (error: Error) => ({ error }),
        );
        if (closed.signal.aborted) return;
        setTargets((earlier) => [...earlier.slice(0, index), { request, ...answer }]);
      }
    }
    void planAll();
    return () => closed.abort();
  }, [requests]);
  return targets;
}

export const targetKey = ({ managementCluster, object }: PlanRequest): string => `${managementCluster} ${object}`;

export function TargetName({ target: { managementCluster, object } }: { target: PlanRequest }) {
  return (
    <span className="flex min-w-0 grow flex-col">
      <span className="font-medium">{shortObject(object)}</span>{" "}
      <Place managementCluster={managementCluster} className="text-xs text-muted">
        {object.split("/")[1]}
      </Place>
    </span>
  );
}

interface Props {
  target: Target;
  isChosen: boolean;
  showsCost: boolean;
  onChoose: (isChosen: boolean) => void;
  acknowledged: string[];
  onAcknowledge: (ids: string[]) => void;
}

function whyLeftOut({ plan, error }: Target): string {
  if (!plan) return `No plan could be made. ${error?.message}`;
  if (!plan.groupable) return "It concerns a control plane Machine, so confirm it by itself, from its own row.";
  if (!plan.allowed) return plan.guards.flatMap(({ passed, detail }) => (passed ? [] : detail)).join("; ");
  return plan.writes === "off" ? `Writes to ${plan.managementCluster} are off.` : "You may not run this plan.";
}

const describePlan = (plan: Plan): string =>
  canRun(plan) ? `Its plan: ${count(plan.guards.length, "check")}, ${count(plan.steps.length, "write")}` : "Its plan";

/** A plan's warnings and acknowledgements are always in sight. The rest of it unfolds. */
export function TargetLine({ target, isChosen, showsCost, onChoose, acknowledged, onAcknowledge }: Props) {
  const { request, plan } = target;
  return (
    <li className="flex flex-col gap-1.5 px-3 py-2">
      {canRunInGroup(plan) ? (
        <Checkbox isOn={isChosen} onChange={onChoose}>
          <TargetName target={request} />
        </Checkbox>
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
      {isChosen && plan && (
        <>
          {showsCost && <p className="ml-6">{plan.cost}</p>}
          <Warnings plan={plan} />
          <Acknowledgements plan={plan} ticked={acknowledged} onChange={onAcknowledge} className="ml-6" />
        </>
      )}
      {plan && (
        <Disclosure summary={describePlan(plan)} className={canRunInGroup(plan) ? "ml-6" : undefined}>
          <div className="flex flex-col gap-3 py-2">
            <PlanDetails plan={plan} />
          </div>
        </Disclosure>
      )}
    </li>
  );
}
