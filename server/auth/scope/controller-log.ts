import type { ControllerLog } from "@/lib/api/controller-log";
import { WITHHELD } from "./wording";

/** The lines are about the caller's own cluster. Where the provider runs is not theirs to see. */
export const withoutProvider = (log: ControllerLog): ControllerLog =>
  log.state === "read"
    ? { ...log, provider: undefined, pod: undefined }
    : { ...log, reason: `The log cannot be read. ${WITHHELD}.` };
