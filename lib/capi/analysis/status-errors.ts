// Tells an error in an object's status from a normal wait. Providers share no convention for that.

import { isTrue, type Condition } from "@/lib/kube/conditions";
import { textAt } from "@/lib/kube/fields";
import { POINTS_TO_LOG } from "@/lib/kube/innermost-error";
import { isActivity, isNormal } from "../model/polarity";
import { perResource, type Resource } from "../model/resource";
import { providerOf } from "../providers";

const FAILURE_REASON = /Fail|Error/;
const ERROR_REASON =
  /Fail|Error|Invalid|NotFound|Exceeded|Exhausted|Denied|Unauthorized|Forbidden|Conflict|Unschedulable|Unreachable/;
const ERROR_WORDS = /\b(error|failed|cannot|unable to|could not|denied|forbidden|unauthorized|invalid|exceeded)\b/i;
const WAIT_REASON = /^(Wait|Delet(ed|ing)$)/;
const PROGRESS_REASON = /(Creating|Updating|Upgrading|Provisioning|Reconciling|Paused)$|Scaling|Progress/;

/** The message of a v1beta1 Ready condition while a server is still starting. */
const STEP_COUNT = /^\d+ of \d+ completed$/;

const SUMMARIES = ["Ready", "Available"];

export const hasMessage = ({ message }: Condition): boolean => message !== undefined && !STEP_COUNT.test(message);

const namesError = ({ reason = "", message }: Condition): boolean =>
  (message ? ERROR_REASON : FAILURE_REASON).test(reason);

/** A v1beta2 condition has no severity. Where a v1beta1 one says the same as mere information, that one decides. */
const hasInfoTwin = ({ conditions }: Resource, { family, message }: Condition): boolean =>
  family === "v1beta2" && !!message && conditions.some((it) => it.severity === "Info" && it.message === message);

function isError(resource: Resource, condition: Condition): boolean {
  const { type, status, severity, reason = "", message = "" } = condition;
  if (status === "Unknown" || WAIT_REASON.test(reason)) return false;
  // Some providers report that an activity has failed by setting its condition to False, with the error.
  if (isNormal(condition))
    return isActivity(condition) && message !== "" && (severity === "Error" || FAILURE_REASON.test(reason));
  if (isTrue(condition)) return !isActivity(condition);
  if (severity === "Error") return true;
  if (severity === "Info") return !resource.isProvisioned && (ERROR_WORDS.test(message) || namesError(condition));
  if (hasInfoTwin(resource, condition)) return false;
  if (namesError(condition)) return true;
  if (!hasMessage(condition)) return false;
  if (severity === "Warning" || ERROR_WORDS.test(message)) return true;
  // Once provisioning has finished there is nothing left to wait for, whatever the reason is called.
  return resource.isProvisioned === true && !SUMMARIES.includes(type) && !PROGRESS_REASON.test(reason);
}

/** Such a field has its reason beside it, as `errorType` or `errorReason`. */
function errorFieldsOf(resource: Resource): Condition[] {
  return providerOf(resource).errorFields.flatMap((path) => {
    const message = textAt(resource.object, path);
    if (!message) return [];
    const [reason] = ["Type", "Reason"].flatMap((end) => textAt(resource.object, path.replace(/Message$/, end)) ?? []);
    return [{ family: "v1beta1", type: path, status: "False", reason, message, isField: true } as const];
  });
}

/** An object without conditions may explain itself in these, for better or worse. */
function plainReasonOf({ object, isProvisioned, isDeleting }: Resource): Condition[] {
  if (isProvisioned && !isDeleting) return [];
  const [reason, message = reason] = ["status.reason", "status.message"].map((path) => textAt(object, path));
  if (!message || !(ERROR_WORDS.test(message) || ERROR_REASON.test(reason ?? "") || /not found/i.test(message)))
    return [];
  const own = message === reason ? { type: "status.reason" } : { type: "status.message", reason };
  return [{ ...own, family: "v1beta1", status: "False", message, isField: true }];
}

/** A provider's own conditions name the error. `Ready` often decays to "1 of 2 completed", so it is the last resort. */
export const errorsOn = perResource((resource): Condition[] => {
  const reported = [
    ...resource.conditions.filter((it) => isError(resource, it)),
    ...errorFieldsOf(resource),
    ...plainReasonOf(resource),
  ];
  const errors = reported.filter((it) => !providerOf(resource).isWait?.(it));
  const own = errors.filter(({ type }) => type !== "Ready");
  return own.length > 0 ? own : errors;
});

export const reportsError = (resource: Resource): boolean => errorsOn(resource).length > 0;

/** Controllers keep an unexpected error out of the status, and write "Please check controller logs for errors". */
export const statesReason = (resource: Resource): boolean =>
  errorsOn(resource).some(({ message = "" }) => !POINTS_TO_LOG.test(message));
