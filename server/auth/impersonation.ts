import type { Persona } from "@/server/sources/persona";
import type { Caller } from "./caller";
import type { Impersonation } from "./settings";

/** Whom a management cluster should take a caller's request to be from. Nothing: from Refloat itself. */
export type PersonaOf = (caller: Caller, managementCluster: string) => Persona | undefined;

/** Only bound groups are sent, so that Refloat's right to impersonate can be limited to a known list of names. */
export const personas =
  (settingsOf: (managementCluster: string) => Impersonation | undefined): PersonaOf =>
  ({ name, boundGroups }, managementCluster) => {
    const prefixes = settingsOf(managementCluster);
    return (
      prefixes && { user: prefixes.userPrefix + name, groups: boundGroups.map((group) => prefixes.groupPrefix + group) }
    );
  };
