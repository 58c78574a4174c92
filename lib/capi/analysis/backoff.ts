import { minutes } from "@/lib/kube/time";

/** A controller retries at least every 1,000 seconds. An error that has not come again for longer has ended. */
export const LONGEST_BACKOFF = minutes(25);
