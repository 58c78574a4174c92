import type { ImpersonatedUser } from "@/server/sources/impersonated-user";
import type { Caller } from "./caller";
import type { Impersonation } from "./settings";

/** The user to impersonate for a caller. Undefined where impersonation is off, and Refloat acts as itself. */
export type Impersonate = (caller: Caller, managementCluster: string) => ImpersonatedUser | undefined;

/** Only bound groups are sent, so that Refloat's right to impersonate can be limited to a known list of names. */
export const impersonation =
  (settingsOf: (managementCluster: string) => Impersonation | undefined): Impersonate =>
  ({ user, boundGroups }, managementCluster) => {
    const prefixes = settingsOf(managementCluster);
    return (
      prefixes && { user: prefixes.userPrefix + user, groups: boundGroups.map((group) => prefixes.groupPrefix + group) }
    );
  };
