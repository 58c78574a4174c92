import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { shortObject } from "@/components/ui/object-name";
import type { PlanRequest } from "@/lib/api/plans";
import { ActionFailure, ActionSuccess } from "./action-result";
import { ConfirmForm } from "./confirm-form";
import { canRun, PlanDetails } from "./plan-details";
import { planQuery, sendAction } from "./remedy-api";
import { remedyLabel } from "./remedy-label";

export function PlanDialog({ request, onClose }: { request: PlanRequest; onClose: () => void }) {
  const [attempt, setAttempt] = useState(0);
  // The reason is kept when a plan is made again. The ticks and the typed name count for one plan only.
  const [reason, setReason] = useState("");
  const { data: plan, error } = useQuery(planQuery(request, attempt));
  // By default a mutation waits for the network, and would then fire long after the click.
  const action = useMutation({ mutationFn: sendAction, networkMode: "always", retry: false });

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
              onConfirm={action.mutate}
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
          <div role="alert">
            <Notice tone="critical" title="No plan could be made.">
              {error.message}
            </Notice>
          </div>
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
