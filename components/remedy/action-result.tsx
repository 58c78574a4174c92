import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { activityPath } from "@/components/activity/activity-url";
import { Button } from "@/components/ui/button";
import { DialogButtons, DialogLink } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import type { Action } from "@/lib/api/actions";
import { OutcomeStatus } from "./action-status";
import { Aftermath } from "./aftermath";
import { Guards } from "./guards";
import { Progress } from "./progress";
import { actionProblemOf, auditQuery } from "./remedy-api";
import { Steps } from "./steps";

/** The button that had the focus is gone by now. */
export const takeFocus = (element: HTMLElement | null) => element?.focus();

export function ActionSuccess({ action: sent, onClose }: { action: Action; onClose: () => void }) {
  const action = useQuery(auditQuery({ id: sent.id })).data?.actions[0] ?? sent;
  return (
    <>
      <div ref={takeFocus} tabIndex={-1} role="status" className="flex flex-col gap-1 outline-none">
        <p className="font-semibold">{action.detail}</p>
        <OutcomeStatus action={action} />
      </div>
      <Progress action={action} />
      <Aftermath action={action} onLeave={onClose} />
      <Steps steps={action.steps} isRecord />
      <DialogButtons>
        <DialogLink href={activityPath({ action: action.id })} onLeave={onClose} className="text-link mr-auto">
          See it in Activity
        </DialogLink>
        <Button onClick={onClose}>Close</Button>
      </DialogButtons>
    </>
  );
}

export function ActionFailure({ error, children }: { error: Error; children: ReactNode }) {
  const { title = "Outcome unknown", detail, action } = actionProblemOf(error) ?? {};
  return (
    <>
      <div ref={takeFocus} tabIndex={-1} role="alert" className="outline-none">
        <Notice tone="critical" title={`${title}.`}>
          {detail?.replace(`${title}: `, "") ?? `${error.message} It may have run all the same: Activity will say.`}
        </Notice>
      </div>
      {action && <Guards title="Checks that fail" guards={action.guards.filter(({ passed }) => !passed)} />}
      {action && action.result !== "refused" && <Steps steps={action.steps} isRecord />}
      {children}
    </>
  );
}
