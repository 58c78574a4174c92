import { minutes } from "@/lib/kube/time";

/** A controller retries at least every 1,000 seconds. An error that has not come again for longer has ended. */
export const LONGEST_BACKOFF = minutes(25);

/** Leaves time for the next read of a log, or for the next Event. */
const READ_LAG = minutes(2);

/** The wait between two tries doubles, so the next one comes after about as long as the error has lasted. */
export const nextTryBy = (firstAt: number, lastAt: number): number =>
  lastAt + Math.min(LONGEST_BACKOFF, 1.5 * (lastAt - firstAt) + READ_LAG);

/** After a burst, client-go lets one Event about an object through every five minutes. The sixth is for its delivery. */
const THROTTLED_EVENTS = minutes(6);

/** An Event that has not come again by then has ended. */
export const nextEventBy = (firstAt: number, lastAt: number): number =>
  Math.max(nextTryBy(firstAt, lastAt), lastAt + THROTTLED_EVENTS);
