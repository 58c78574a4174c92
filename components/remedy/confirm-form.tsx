import { useRef, useState } from "react";
import { useConnectionStatus, useServerTime } from "@/components/live/live-provider";
import { Button } from "@/components/ui/button";
import { DialogButtons } from "@/components/ui/dialog";
import { splitObject } from "@/components/ui/object-name";
import { ReasonField } from "@/components/ui/reason-field";
import type { ActionRequest } from "@/lib/api/actions";
import { ConfirmField } from "./confirm-field";
import { Part } from "./part";
import type { RunnablePlan } from "./plan-details";

interface Props {
  plan: RunnablePlan;
  reason: string;
  onReason: (reason: string) => void;
  isRunning: boolean;
  onConfirm: (request: ActionRequest) => void;
  onCheckAgain: () => void;
  onCancel: () => void;
}

export function ConfirmForm({ plan, reason, onReason, isRunning, onConfirm, onCheckAgain, onCancel }: Props) {
  const { id: planId, destructive, acknowledgements } = plan;
  const { name } = splitObject(plan.object);
  const [typed, setTyped] = useState("");
  const [acknowledged, setAcknowledged] = useState<string[]>([]);
  // State changes only with the next render, and a double click is quicker than that.
  const wasSent = useRef(false);
  const isLost = useConnectionStatus() === "lost";
  const isExpired = useServerTime((now) => (now >= Date.parse(plan.expiresAt ?? "") ? "expired" : "")) !== "";

  const isComplete =
    reason.trim() !== "" && (!destructive || typed.trim() === name) && acknowledged.length === acknowledgements.length;
  const mayConfirm = isComplete && !isRunning && !isLost && !isExpired;

  function confirm() {
    if (!mayConfirm || wasSent.current) return;
    wasSent.current = true;
    onConfirm({ planId, reason, acknowledged, confirm: destructive ? typed.trim() : undefined });
  }

  function status() {
    if (isRunning) return "Checking again, then writing…";
    if (isLost) return "This page has lost its connection.";
    return isExpired ? "This plan has expired." : "";
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        // Enter in a field submits the form, and must never destroy anything.
        if (!destructive) confirm();
      }}
      className="flex flex-col gap-4"
    >
      <fieldset disabled={isRunning} className="flex min-w-0 flex-col gap-3">
        {acknowledgements.length > 0 && (
          <Part title="What Refloat cannot see">
            {acknowledgements.map(({ id, text }) => (
              <label key={id} className="flex gap-2">
                <input
                  type="checkbox"
                  checked={acknowledged.includes(id)}
                  onChange={({ target }) =>
                    setAcknowledged([...acknowledged.filter((other) => other !== id), ...(target.checked ? [id] : [])])
                  }
                  className="mt-0.5 size-4 shrink-0 accent-accent"
                />
                {text}
              </label>
            ))}
          </Part>
        )}
        <ReasonField value={reason} onChange={onReason} />
        {destructive && <ConfirmField words={name} value={typed} onChange={setTyped} />}
      </fieldset>
      <DialogButtons>
        <p role="status" className="mr-auto font-medium">
          {status()}
        </p>
        <Button disabled={isRunning} onClick={onCancel}>
          Cancel
        </Button>
        {isExpired && !isRunning && <Button onClick={onCheckAgain}>Check again</Button>}
        <Button
          type={destructive ? "button" : "submit"}
          look={destructive ? "destructive" : "primary"}
          disabled={!mayConfirm}
          onClick={destructive ? confirm : undefined}
        >
          {plan.verb}
        </Button>
      </DialogButtons>
    </form>
  );
}
