import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useWrite } from "@/components/live/use-write";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { shortObject } from "@/components/ui/text";
import type { PlanRequest } from "@/lib/api/plans";
import { ActionFailure, ActionSuccess } from "./action-result";
import { ConfirmForm } from "./confirm-form";
import { PlanDetails } from "./plan-details";
import { canRun, planQuery, remedyLabel, type Choices } from "./remedies";

/** Asks which object is meant, if the remedy is offered on several, and then shows the plan for it. */
export function RemedyDialog({ choices, onClose }: { choices: Choices; onClose: () => void }) {
  const [chosen, choose] = useState(choices.length === 1 ? choices[0] : undefined);
  if (chosen) return <PlanDialog request={chosen} onClose={onClose} />;
  return (
    <Dialog title={remedyLabel(choices[0].remedy)} onClose={onClose}>
      <p className="text-muted">Choose one. Each is checked and confirmed by itself.</p>
      <ul className="panel max-h-96 divide-y divide-line overflow-y-auto">
        {choices.map((choice) => (
          <li key={`${choice.managementCluster} ${choice.object}`}>
            <button
              type="button"
              onClick={() => choose(choice)}
              className="w-full px-3 py-2 text-left -outline-offset-2! hover:bg-raised"
            >
              {shortObject(choice.object)}
            </button>
          </li>
        ))}
      </ul>
      <DialogButtons>
        <Button onClick={onClose}>Cancel</Button>
      </DialogButtons>
    </Dialog>
  );
}

function PlanDialog({ request, onClose }: { request: PlanRequest; onClose: () => void }) {
  const [attempt, setAttempt] = useState(0);
  // The reason is kept when a plan is made again. The ticks and the typed name count for one plan only.
  const [reason, setReason] = useState("");
  const { data: plan, error } = useQuery(planQuery(request, attempt));
  const action = useWrite("/api/v1/actions");

  function checkAgain() {
    action.reset();
    setAttempt(attempt + 1);
  }

  const closeOrCheckAgain = (
    <DialogButtons>
      <Button onClick={onClose}>Close</Button>
      <Button onClick={checkAgain}>Check again</Button>
    </DialogButtons>
  );

  function content() {
    if (action.data) return <ActionSuccess action={action.data} onClose={onClose} />;
    if (action.error) return <ActionFailure error={action.error}>{closeOrCheckAgain}</ActionFailure>;
    if (plan) {
      return (
        <>
          <PlanDetails plan={plan} />
          {canRun(plan) ? (
            <ConfirmForm
              key={plan.id}
              plan={plan}
              reason={reason}
              onReason={setReason}
              isRunning={action.isPending}
              onConfirm={(request) => void action.write(request)}
              onCheckAgain={checkAgain}
              onCancel={onClose}
            />
          ) : (
            closeOrCheckAgain
          )}
        </>
      );
    }
    if (error) {
      return (
        <>
          <Notice role="alert" tone="critical" title="No plan could be made.">
            {error.message}
          </Notice>
          {closeOrCheckAgain}
        </>
      );
    }
    return (
      <>
        <p role="status">Reading the objects afresh, and running the checks…</p>
        <DialogButtons>
          <Button onClick={onClose}>Cancel</Button>
        </DialogButtons>
      </>
    );
  }

  return (
    <Dialog title={plan?.title ?? remedyLabel(request.remedy)} isBusy={action.isPending} onClose={onClose}>
      <p className="text-muted">
        {shortObject(request.object)} in{" "}
        {[request.managementCluster, request.object.split("/")[1]].filter(Boolean).join(" / ")}
      </p>
      {content()}
    </Dialog>
  );
}
