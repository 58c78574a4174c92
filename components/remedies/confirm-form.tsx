import { useState } from "react";
import { useConnectionStatus, useServerTime } from "@/components/live/live-provider";
import { Button } from "@/components/ui/button";
import { DialogButtons } from "@/components/ui/dialog";
import { Checkbox, Field, Form, Input, isReason, ReasonField, VERBATIM, type Controlled } from "@/components/ui/fields";
import { Part } from "@/components/ui/headings";
import { splitObject } from "@/components/ui/text";
import type { ActionRequest } from "@/lib/api/actions";
import type { Plan } from "@/lib/api/plans";
import type { RunnablePlan } from "./remedies";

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
  const isLost = useConnectionStatus() === "lost";
  const isExpired = useHasExpired([plan]);

  const isComplete =
    isReason(reason) && (!destructive || typed.trim() === name) && acknowledged.length === acknowledgements.length;
  const mayConfirm = isComplete && !isRunning && !isLost && !isExpired;

  function confirm() {
    if (!mayConfirm) return;
    onConfirm({ planId, reason, acknowledged, confirm: destructive ? typed.trim() : undefined });
  }

  function status() {
    if (isRunning) return "Checking again, then writing…";
    if (isLost) return "This page has lost its connection.";
    return isExpired ? "This plan has expired." : "";
  }

  return (
    <Form
      // Enter in a field submits the form, and must never destroy anything.
      onSubmit={destructive ? undefined : confirm}
      className="flex flex-col gap-4"
    >
      <fieldset disabled={isRunning} className="flex min-w-0 flex-col gap-3">
        {acknowledgements.length > 0 && (
          <Part title="What Refloat cannot see">
            <Acknowledgements plan={plan} ticked={acknowledged} onChange={setAcknowledged} />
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
    </Form>
  );
}

/** Whether any of these plans has expired, by the server's clock. */
export function useHasExpired(plans: readonly Plan[]): boolean {
  const hasExpired = (now: number) => plans.some(({ expiresAt = "" }) => now >= Date.parse(expiresAt));
  return useServerTime((now) => (hasExpired(now) ? "expired" : "")) !== "";
}

/** Makes the operator type `words`, before something is destroyed. */
export function ConfirmField({ words, value, onChange }: Controlled & { words: string }) {
  const label = (
    <>
      Type <code className="text-ink">{words}</code> to confirm
    </>
  );
  return (
    <Field label={label}>
      <Input required {...VERBATIM} value={value} onChange={onChange} className="font-mono" />
    </Field>
  );
}

interface AcknowledgementsProps {
  plan: Plan;
  /** The ids of the acknowledgements that are ticked. */
  ticked: string[];
  onChange: (ticked: string[]) => void;
  className?: string;
}

export function Acknowledgements({ plan, ticked, onChange, className }: AcknowledgementsProps) {
  return plan.acknowledgements.map(({ id, text }) => (
    <Checkbox
      key={id}
      isOn={ticked.includes(id)}
      onChange={(isOn) => onChange([...ticked.filter((other) => other !== id), ...(isOn ? [id] : [])])}
      className={className}
    >
      {text}
    </Checkbox>
  ));
}
