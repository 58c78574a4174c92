import { z } from "zod";
import { DURATION_PATTERN, parseDuration } from "@/lib/kube/time";

const DURATION = "expected a duration such as 90s, 15m, 2h or 7d";

/** Gives milliseconds. */
export const duration = z
  .string({ error: DURATION })
  .regex(DURATION_PATTERN, DURATION)
  .transform((text) => parseDuration(text) ?? 0);
