// What refloat.yaml changes about a rule. It changes what is reported, and never a cluster's state.

import type { Severity } from "@/lib/api/vocabulary";
import type { Fault } from "./fault";
import type { FaultState, Memory } from "./fault-state";

export interface RuleOverride {
  enabled?: boolean;
  severity?: Severity;
  runbook?: string;
}

/** By rule id. */
export type Overrides = Readonly<Record<string, RuleOverride | undefined>>;

/** `isBlocking` stays as the rule set it, so that a stuck cluster is still stuck. */
export function withOverride(fault: Fault, overrides: Overrides | undefined): Fault {
  const override = overrides?.[fault.rule];
  if (!override && !fault.isOff && !fault.runbook) return fault;
  const { enabled = true, severity = fault.severity, runbook } = override ?? {};
  return { ...fault, severity, runbook, isOff: enabled ? undefined : true };
}

/** A stored fault may be shown again without being detected, and the config may have changed since it was stored. */
export function memoryWithOverrides({ states, remembered }: Memory, overrides: Overrides | undefined): Memory {
  const update = <Kind extends FaultState>(state: Kind): Kind => ({
    ...state,
    fault: withOverride(state.fault, overrides),
  });
  return { states: states.map(update), remembered: remembered.map(update) };
}
