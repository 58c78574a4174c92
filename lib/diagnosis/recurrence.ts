// The arithmetic of a fault that comes and goes: how its time adds up, and how long it must stay away to be over.
import { hours, minutes } from "@/lib/kube/time";
import type { Fault } from "./fault";
import type { FaultState, Recurrence } from "./fault-state";

/** After this long away, a fault that looks the same is a new one. */
const LONGEST_GAP = hours(1);
/** Time away takes back this share of itself, so that rare blips never add up to a page. */
const FORGIVEN = 1 / 10;

/** A new Machine passes through states that look like faults, so a fault must show for a while to be believed. */
export const confirmationOf = ({ patience }: Fault): number => Math.min(patience / 4, minutes(3));

/** When its time began to run without a break, as if all its spells had been one. */
export const countsFrom = ({ since, recurrence }: Pick<FaultState, "since" | "recurrence">): number =>
  recurrence ? recurrence.returnedAt - recurrence.lasted : since;

/** Once a replacement has failed too, the wait for the next one is part of the fault. */
export const isBetweenMachines = ({ isUnrecovered, isMachineGone, ownSince }: FaultState): boolean =>
  isUnrecovered === true && isMachineGone === true && ownSince !== undefined;

const gapOf = ({ clearedAt }: FaultState, now: number): number => now - (clearedAt ?? now);

/** How much of its patience a fault has used up. */
function lastedBy(state: FaultState, now: number): number {
  const end = isBetweenMachines(state) ? now : (state.undetectedAt ?? now);
  return Math.min(end - countsFrom(state), state.fault.patience) - FORGIVEN * gapOf(state, now);
}

/** Whether a fault that has cleared would add to its old time if it came back now. */
export const mayReturn = (state: FaultState, now: number): boolean =>
  gapOf(state, now) <= LONGEST_GAP && (state.isDue || lastedBy(state, now) > 0);

/** `isOpen`: its finding is still open, and so needs no confirmation. */
export function recurrenceOf(fault: Fault, before: FaultState, isOpen: boolean, now: number): Recurrence {
  const { returns = 0, longestGap = 0 } = before.recurrence ?? {};
  const hadRecovered = before.clearedAt !== undefined && before.clearedAt < now;
  const isReturn = hadRecovered || before.fault.recovery?.machine !== fault.recovery?.machine;
  // One blip must neither open a finding on an old clock, nor reopen one that has closed.
  const needsConfirmation = !before.recurrence || before.isDue;
  const most = fault.patience - (needsConfirmation ? confirmationOf(fault) : 0);
  return {
    returns: returns + Number(isReturn),
    returnedAt: now,
    lasted: isOpen ? fault.patience : Math.max(0, Math.min(lastedBy(before, now), most)),
    longestGap: Math.max(longestGap, gapOf(before, now)),
  };
}

/** When the finding of a fault that has cleared closes, like a Prometheus alert's `keep_firing_for`. */
export function closesAt({ clearedAt, recurrence, fault }: FaultState, resolveAfter: number): number | undefined {
  if (clearedAt === undefined) return undefined;
  const { returns = 0, longestGap = 0 } = recurrence ?? {};
  // Refloat knows at first hand that it reads again, so only outages that keep coming hold their finding open.
  if (fault.readsSyncStatus && returns < 2) return clearedAt;
  return clearedAt + Math.max(resolveAfter, 1.5 * longestGap);
}
