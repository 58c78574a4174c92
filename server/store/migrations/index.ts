import type { Migration } from "kysely";
import { remedies } from "./001-remedies";
import { history } from "./002-history";
import { signIn } from "./003-sign-in";
import { status } from "./004-status";
import { alerts } from "./005-alerts";
import { clocks } from "./006-clocks";
import { historyCap } from "./007-history-cap";
import { incidents } from "./008-incidents";
import { maintenance } from "./009-maintenance";
import { upgrades } from "./010-upgrades";
import { tokens } from "./011-tokens";

/** Run in the order of their names. One that has been released never changes. */
export const MIGRATIONS: Record<string, Migration> = {
  "001-remedies": remedies,
  "002-history": history,
  "003-sign-in": signIn,
  "004-status": status,
  "005-alerts": alerts,
  "006-clocks": clocks,
  "007-history-cap": historyCap,
  "008-incidents": incidents,
  "009-maintenance": maintenance,
  "010-upgrades": upgrades,
  "011-tokens": tokens,
};
