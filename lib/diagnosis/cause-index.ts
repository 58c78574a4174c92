// Finds the faults that may explain another without comparing every pair, since each of 5,000 Machines may have one.

import { objectKey } from "@/lib/kube/identity";
import { canExplain } from "./causes";
import { isA, type Fault } from "./fault";
import type { FaultState } from "./fault-state";

export const isDeclared = (cause: Fault, symptom: Fault): boolean =>
  canExplain(cause.rule, symptom.rule) ||
  cause.custom?.explains?.includes(symptom.rule) === true ||
  symptom.custom?.explainedBy?.includes(cause.rule) === true;

const ANYTHING = "anything";
const blocking = (key: string) => `blocks ${key}`;
const lyingUnder = (key: string) => `under ${key}`;

function keysOfCause({ fault, isOuter }: FaultState): string[] {
  if (isOuter || fault.marksUnknown) return [ANYTHING];
  const { blocks, alsoBlocks = [], ownerChain } = fault;
  return [...[...blocks, ...alsoBlocks].map(blocking), ...ownerChain.map(objectKey).map(lyingUnder)];
}

/** One for each way in which `affects`, in fold.ts, can be true. */
function keysOfSymptom(symptom: Fault): string[] {
  const keys = [ANYTHING, ...symptom.ownerChain.map(objectKey).map(blocking)];
  if (isA("loop", symptom)) keys.push(...symptom.blocks.flatMap((group) => [blocking(group), lyingUnder(group)]));
  if (isA("generic", symptom)) keys.push(lyingUnder(objectKey(symptom.ownerChain[0])));
  return keys;
}

export class CauseIndex {
  /** By index key, then by rule. */
  private readonly causes = new Map<string, Map<string, [FaultState, ...FaultState[]]>>();

  constructor(causes: readonly FaultState[] = []) {
    for (const cause of causes) this.add(cause);
  }

  add(cause: FaultState): void {
    for (const key of keysOfCause(cause)) {
      const byRule = this.causes.get(key) ?? this.causes.set(key, new Map()).get(key)!;
      const sameRule = byRule.get(cause.fault.rule);
      if (sameRule) sameRule.push(cause);
      else byRule.set(cause.fault.rule, [cause]);
    }
  }

  /** Lists that together hold every cause that could explain it. Each is in the order in which they were added. */
  candidatesFor(symptom: Fault): FaultState[][] {
    if (this.causes.size === 0) return [];
    return keysOfSymptom(symptom)
      .flatMap((key) => [...(this.causes.get(key)?.values() ?? [])])
      .filter(([{ fault }]) => isDeclared(fault, symptom));
  }
}
