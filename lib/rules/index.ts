import { controlPlaneRemovalStuck } from "./control-plane-removal-stuck";
import { drainBlocked } from "./drain-blocked";
import { paused } from "./paused";
import type { Rule } from "./rule";
import { staleFailure } from "./stale-failure";
import { terminalFailure } from "./terminal-failure";
import { unexplained } from "./unexplained";
import { unlisted, unreadable } from "./unreadable";

export const RULES: readonly Rule[] = [
  controlPlaneRemovalStuck,
  drainBlocked,
  paused,
  staleFailure,
  terminalFailure,
  unexplained,
  unlisted,
  unreadable,
];

export const RULE_IDS: readonly string[] = [...new Set(RULES.map(({ id }) => id))];
