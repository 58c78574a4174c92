import type { Finding } from "@/lib/api/findings";
import type { WhoAmI } from "@/lib/api/identity";
import { refusal } from "@/lib/api/problem";
import type { ImpersonatedUser } from "@/server/sources/source";
import { Scope } from "./scope/scope";
import type { Binding, Impersonation } from "./settings";

/** The identity that an identity provider or a proxy has confirmed. */
export type Identity = Omit<WhoAmI, "rights">;

/** Whoever asks. A plan is bound to this name, and the audit log records it. */
export interface Caller {
  name: string;
  /** Whom to impersonate: a person, the owner of a token, or the subject of a JWT. */
  user: string;
  /** Those of the caller's groups that a binding names. */
  boundGroups: string[];
  scope: Scope;
  profile: WhoAmI;
  /** For a person: when the identity provider last vouched for them. */
  confirmedAt?: number;
}

export function callerOf(identity: Identity, bindings: readonly Binding[]): Caller {
  const { name } = identity;
  const memberships = new Set(identity.groups);
  const matched = bindings.map(({ users, groups, ...right }) => ({
    right,
    users: users.filter((user) => user === name),
    groups: groups.filter((group) => memberships.has(group)),
  }));
  const rights = matched
    .map(({ right, users, groups }) => ({ ...right, through: [...users, ...groups] }))
    .filter(({ through }) => through.length > 0);
  const boundGroups = [...new Set(matched.flatMap(({ groups }) => groups))];
  return { name, user: name, boundGroups, scope: new Scope(rights), profile: { ...identity, rights } };
}

export const operatorOfEverything = (name: string): Caller =>
  callerOf({ name, signedInBy: "local", groups: [], groupsWithheld: false }, [
    { role: "operator", users: [name], groups: [], managementClusters: ["*"], namespaces: ["*"] },
  ]);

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

export function assertOperator(
  { scope }: Caller,
  { managementCluster, object }: Pick<Finding, "managementCluster" | "object">,
): void {
  if (!scope.operates(managementCluster, object))
    throw refusal(403, "Not permitted", "This takes an operator of the place where the finding's cause lies.");
}
