import { useQuery } from "@tanstack/react-query";
import { useWrite } from "@/components/live/use-write";
import { activityPath } from "@/components/paths";
import { Button, InlineError } from "@/components/ui/button";
import { DialogButtons, DialogLink } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import type { GroupActionResult } from "@/lib/api/actions";
import { problemOf, type Problem } from "@/lib/api/problem";
import { takeFocus } from "./action-result";
import { OutcomeStatus, ResultStatus } from "./action-status";
import { TargetName } from "./group-targets";
import { auditQuery, type RunnablePlan } from "./remedies";

/** Others may run the same remedy meanwhile, and their records come between this group's. */
const OTHER_RECORDS = 20;

interface Props {
  plans: RunnablePlan[];
  batch?: number;
  /** Neither `result` nor `error` is set while the group is running. */
  result?: GroupActionResult;
  error: Error | null;
  onClose: () => void;
}

/** Shows a group's progress from the audit log, which stays true if a proxy gives up on the long request. */
export function GroupResult({ plans, batch = 1, result, error, onClose }: Props) {
  const [{ id, remedy } = { id: "", remedy: "" }] = plans;
  const problem: (Problem & Partial<GroupActionResult>) | undefined = problemOf(error);
  const logged = useQuery(auditQuery({ remedy, limit: plans.length + OTHER_RECORDS })).data?.actions ?? [];
  const answered = (result ?? problem)?.actions ?? [];
  // The log may lag behind the answer.
  const records = [...logged.filter(({ result }) => result !== "running"), ...answered, ...logged].filter(
    ({ group }) => group?.id === id,
  );
  const written = new Set(records.flatMap((record) => (record.result === "written" ? record.id : []))).size;
  const ended = records.find((record) => record.result !== "written" && record.result !== "running");
  const isRunning = !result && !problem && !ended && written < plans.length;
  const failure = problem ?? (ended && { title: "The group has ended", detail: ended.detail });
  const pace = batch === 1 ? "one at a time" : `${batch} at a time`;
  return (
    <>
      <div
        key={String(isRunning)}
        ref={takeFocus}
        tabIndex={-1}
        role={failure ? "alert" : "status"}
        className="outline-none"
      >
        {failure ? (
          <Notice tone="critical" title={`${failure.title}.`}>
            {failure.detail}
          </Notice>
        ) : (
          <p className="font-semibold">
            {isRunning
              ? `Writing, ${pace}: ${written} of ${plans.length} so far…`
              : `${written} of ${plans.length} written.`}
          </p>
        )}
        {isRunning && (
          <p className="text-muted">
            {error && `${error.message} The group may be running all the same, and this list follows it. `}
            It goes on if you close this. You can also stop it from Activity.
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
                  <span className="text-muted">{failure ? "Not run" : "Waiting"}</span>
                )}
                <span className="text-xs">{action && <OutcomeStatus action={action} />}</span>
              </div>
            </li>
          );
        })}
      </ol>
      <DialogButtons>
        <DialogLink href={activityPath({ remedy })} onLeave={onClose} className="text-link mr-auto">
          See it in Activity
        </DialogLink>
        {isRunning && <StopGroupButton id={id} />}
        <Button onClick={onClose}>Close</Button>
      </DialogButtons>
    </>
  );
}

export function StopGroupButton({ id }: { id: string }) {
  const stop = useWrite("/api/v1/actions/group/stop");
  if (stop.data) return <p role="status">Stopped by {stop.data.stoppedBy}. What has been written goes on.</p>;
  return (
    <>
      <InlineError error={stop.error} />
      <Button disabled={stop.isPending} onClick={() => void stop.write({ id })}>
        Stop the group
      </Button>
    </>
  );
}
