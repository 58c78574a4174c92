import { useQuery } from "@tanstack/react-query";
import { activityPath } from "@/components/activity/activity-url";
import { Button } from "@/components/ui/button";
import { DialogButtons, DialogLink } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import type { GroupActionResult } from "@/lib/api/actions";
import { problemOf, type Problem } from "@/lib/api/problem";
import { takeFocus } from "../action-result";
import { OutcomeStatus, ResultStatus } from "../action-status";
import type { RunnablePlan } from "../plan-details";
import { auditQuery } from "../remedy-api";
import { TargetName } from "./target-name";

/** Others may run the same remedy meanwhile, and their records come between this group's. */
const OTHER_RECORDS = 20;

interface Props {
  plans: RunnablePlan[];
  /** Neither is set while the group is running. */
  result?: GroupActionResult;
  error: Error | null;
  onClose: () => void;
}

/** Follows the audit log, so it shows progress, and stays true if a proxy gives up on the long request. */
export function GroupResult({ plans, result, error, onClose }: Props) {
  const [{ id, remedy } = { id: "", remedy: "" }] = plans;
  const problem: (Problem & Partial<GroupActionResult>) | undefined = problemOf(error);
  const logged = useQuery(auditQuery({ remedy, limit: plans.length + OTHER_RECORDS })).data?.actions ?? [];
  const answered = (result ?? problem)?.actions ?? [];
  // The log may lag behind the answer.
  const records = [...logged.filter(({ result }) => result !== "running"), ...answered, ...logged].filter(
    ({ group }) => group?.id === id,
  );
  const isRunning = !result && !error;
  const written = new Set(records.flatMap((record) => (record.result === "written" ? record.id : []))).size;
  return (
    <>
      <div
        key={String(isRunning)}
        ref={takeFocus}
        tabIndex={-1}
        role={error ? "alert" : "status"}
        className="outline-none"
      >
        {error ? (
          <Notice tone="critical" title={`${problem?.title ?? "Outcome unknown"}.`}>
            {problem?.detail ?? `${error.message} The group may be running all the same. The list below follows it.`}
          </Notice>
        ) : (
          <p className="font-semibold">
            {isRunning
              ? `Writing, one at a time: ${written} of ${plans.length} so far…`
              : `${written} of ${plans.length} written.`}
          </p>
        )}
      </div>
      <ol aria-label="Targets" className="panel shrink-0 divide-y divide-line">
        {plans.map((plan, index) => {
          const action = records.find(({ group }) => group?.position === index + 1);
          return (
            <li key={plan.id} className="flex items-center gap-3 px-3 py-2">
              <TargetName target={plan} />
              <div className="flex shrink-0 flex-col items-end">
                {action ? (
                  <ResultStatus result={action.result} />
                ) : (
                  <span className="text-muted">{problem ? "Not run" : "Waiting"}</span>
                )}
                <span className="text-xs">{action && <OutcomeStatus action={action} />}</span>
              </div>
            </li>
          );
        })}
      </ol>
      {!isRunning && (
        <DialogButtons>
          <DialogLink href={activityPath({ remedy })} onLeave={onClose} className="text-link mr-auto">
            See it in Activity
          </DialogLink>
          <Button onClick={onClose}>Close</Button>
        </DialogButtons>
      )}
    </>
  );
}
