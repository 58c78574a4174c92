import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ClusterStatus } from "@/components/fleet/cluster-status";
import { useManagementCluster } from "@/components/fleet/fleet-context";
import { useView } from "@/components/live/use-view";
import { activityPath, clusterPath } from "@/components/paths";
import { Button } from "@/components/ui/button";
import { DialogButtons, DialogLink } from "@/components/ui/dialog";
import { Part } from "@/components/ui/headings";
import { Notice } from "@/components/ui/notice";
import type { Action } from "@/lib/api/actions";
import { clusterIdOf } from "@/lib/api/cluster-id";
import type { ClusterId } from "@/lib/api/clusters";
import { OutcomeStatus, Progress } from "./action-status";
import { Guards } from "./plan-details";
import { actionProblemOf, auditQuery } from "./remedies";
import { Steps } from "./steps";

/** Moves the focus to a result, because the button that had the focus is gone by then. */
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

/** Shows the cluster's state after a remedy, because repairing one fault can uncover the next. */
function Aftermath({ action: { managementCluster, cluster }, onLeave }: { action: Action; onLeave: () => void }) {
  const mode = useManagementCluster(managementCluster)?.mode;
  const id = clusterIdOf(managementCluster, cluster);
  return (
    <>
      {id.namespace && id.name && <ClusterNow id={id} onLeave={onLeave} />}
      {mode && mode !== "live" && (
        <p className="text-muted">
          No controller acts on the copy in memory, so what one would do next does not happen.
        </p>
      )}
    </>
  );
}

function ClusterNow({ id, onLeave }: { id: ClusterId; onLeave: () => void }) {
  const summary = useView({ view: "cluster", ...id }).data?.summary;
  if (!summary) return null;
  return (
    <Part title="The cluster now">
      <p className="flex flex-wrap items-center gap-x-3">
        <DialogLink href={clusterPath(id)} onLeave={onLeave} className="text-link font-semibold">
          {id.name}
        </DialogLink>
        <ClusterStatus cluster={summary} />
        {summary.reason}
      </p>
    </Part>
  );
}
