import { useState } from "react";
import { useConnectionStatus } from "@/components/live/live-provider";
import { useWrite } from "@/components/live/use-write";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { isReason, ReasonField } from "@/components/ui/fields";
import type { GroupActionRequest } from "@/lib/api/actions";
import { groupConfirmation } from "@/lib/api/vocabulary";
import { ConfirmField, useHasExpired } from "./confirm-form";
import { GroupResult } from "./group-result";
import { canRunInGroup, targetKey, TargetLine, useGroupPlans } from "./group-targets";
import { WritesNotice } from "./plan-details";
import { remedyLabel, type Choices, type RunnablePlan } from "./remedies";

export function GroupDialog({ choices, onClose }: { choices: Choices; onClose: () => void }) {
  const [attempt, setAttempt] = useState(0);
  const [reason, setReason] = useState("");
  const [unticked, setUnticked] = useState<string[]>([]);
  const run = useWrite("/api/v1/actions/group");
  const [sent, setSent] = useState<{ plans: RunnablePlan[]; batch?: number }>();
  return (
    <Dialog title={`${remedyLabel(choices[0].remedy)} on a group`} onClose={onClose}>
      {sent ? (
        <GroupResult {...sent} result={run.data} error={run.error} onClose={onClose} />
      ) : (
        <GroupForm
          key={attempt}
          choices={choices}
          reason={reason}
          onReason={setReason}
          unticked={unticked}
          onUnticked={setUnticked}
          onConfirm={(request, plans) => {
            setSent({ plans, batch: request.batch });
            void run.write(request);
          }}
          onCheckAgain={() => setAttempt(attempt + 1)}
          onCancel={onClose}
        />
      )}
    </Dialog>
  );
}

interface FormProps {
  choices: Choices;
  reason: string;
  onReason: (reason: string) => void;
  onConfirm: (request: GroupActionRequest, plans: RunnablePlan[]) => void;
  onCheckAgain: () => void;
  onCancel: () => void;
  /** The keys of the targets that the operator has unticked. They stay so when the plans are made again. */
  unticked: string[];
  onUnticked: (keys: string[]) => void;
}

function GroupForm({ choices, reason, onReason, onConfirm, onCheckAgain, onCancel, unticked, onUnticked }: FormProps) {
  const targets = useGroupPlans(choices);
  const [typed, setTyped] = useState("");
  const [chosenBatch, setBatch] = useState(1);
  const [acknowledged, setAcknowledged] = useState<Record<string, string[]>>({});
  const runnable = targets.map(({ plan }) => plan).filter(canRunInGroup);
  const plans = runnable.filter((plan) => !unticked.includes(targetKey(plan)));
  const [first = runnable[0]] = plans;
  const isCostShared = runnable.every(({ cost }) => cost === first?.cost);
  const words = groupConfirmation(choices[0].remedy, plans.length);

  const waitsForGoals = first?.destructive === true && runnable.some(({ writes }) => writes === "live");
  const batch = waitsForGoals ? Math.min(chosenBatch, plans.length) : undefined;

  const isPlanning = targets.length < choices.length;
  const isLost = useConnectionStatus() === "lost";
  const isExpired = useHasExpired(plans);
  const isVouchedFor = plans.every(
    (plan) => (acknowledged[targetKey(plan)] ?? []).length === plan.acknowledgements.length,
  );
  const isComplete =
    plans.length > 0 && isReason(reason) && isVouchedFor && (!first?.destructive || typed.trim() === words);
  const mayConfirm = isComplete && !isPlanning && !isLost && !isExpired;

  function confirm() {
    if (!mayConfirm) return;
    const listed = plans.map((plan) => ({ planId: plan.id, acknowledged: acknowledged[targetKey(plan)] ?? [] }));
    onConfirm({ plans: listed, reason, batch, confirm: first?.destructive ? typed.trim() : undefined }, plans);
  }

  function status() {
    if (isPlanning) return `Checking ${targets.length + 1} of ${choices.length}…`;
    if (isLost) return "This page has lost its connection.";
    return isExpired ? "A plan has expired." : `${plans.length} of ${choices.length} will be run.`;
  }

  return (
    <>
      <p className="text-muted">
        Each object has a plan and checks of its own. They are checked again and written one at a time, in this order.
        The first failure stops the rest.
      </p>
      {first && isCostShared && <p>{first.cost}</p>}
      {first && runnable.every(({ writes }) => writes === "memory") && <WritesNotice plan={first} />}
      <ol aria-label="Targets" className="panel shrink-0 divide-y divide-line empty:hidden">
        {targets.map((target) => {
          const key = targetKey(target.request);
          return (
            <TargetLine
              key={key}
              target={target}
              showsCost={!isCostShared}
              isChosen={plans.some((plan) => plan === target.plan)}
              onChoose={(isChosen) =>
                onUnticked(isChosen ? unticked.filter((other) => other !== key) : [...unticked, key])
              }
              acknowledged={acknowledged[key] ?? []}
              onAcknowledge={(ids) => setAcknowledged({ ...acknowledged, [key]: ids })}
            />
          );
        })}
      </ol>
      {!isPlanning && first && (
        <div className="flex flex-col gap-3">
          {waitsForGoals && plans.length > 1 && (
            <label className="flex flex-wrap items-center gap-2">
              <span className="font-medium">Under way at once</span>
              <select
                name="batch"
                value={batch}
                onChange={(event) => setBatch(Number(event.target.value))}
                className="control w-20"
              >
                {plans.map((_, index) => (
                  <option key={index}>{index + 1}</option>
                ))}
              </select>
              <span className="text-muted">
                The next is written when one has reached its goal. One that misses it stops the rest.
              </span>
            </label>
          )}
          <ReasonField value={reason} onChange={onReason} />
          {first.destructive && <ConfirmField words={words} value={typed} onChange={setTyped} />}
        </div>
      )}
      <DialogButtons>
        <p role="status" className="mr-auto font-medium">
          {status()}
        </p>
        <Button onClick={onCancel}>Cancel</Button>
        {!isPlanning && (isExpired || runnable.length < choices.length) && (
          <Button onClick={onCheckAgain}>Check again</Button>
        )}
        {first && (
          <Button look={first.destructive ? "destructive" : "primary"} disabled={!mayConfirm} onClick={confirm}>
            {first.verb} ({plans.length})
          </Button>
        )}
      </DialogButtons>
    </>
  );
}
