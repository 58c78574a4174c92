import { isFields } from "@/lib/kube/fields";
import type { Person } from "@/server/store/sessions";
import type { OidcSettings } from "../settings";

export type Claims = { sub: string } & Record<string, unknown>;
type ClaimNames = Pick<OidcSettings, "userClaim" | "groupsClaim">;

/** Beyond 200 groups, Entra ID sends a pointer to its Graph API in their place. */
const withholdsGroups = (claims: Claims, { groupsClaim }: ClaimNames): boolean =>
  claims[groupsClaim] === undefined &&
  (claims.hasgroups === true || (isFields(claims._claim_names) && groupsClaim in claims._claim_names));

export const isComplete = (claims: Claims, names: ClaimNames): boolean =>
  names.userClaim in claims && (names.groupsClaim in claims || withholdsGroups(claims, names));

/** Nothing without a name that can be trusted: at some providers anyone may enter any address. */
export function personOf(claims: Claims, names: ClaimNames): Person | undefined {
  const name = claims[names.userClaim];
  const isUnverified = names.userClaim === "email" && String(claims.email_verified) === "false";
  if (typeof name !== "string" || !name.trim() || /\p{Cc}/u.test(name) || isUnverified) return undefined;
  return {
    subject: claims.sub,
    name,
    groups: [claims[names.groupsClaim]].flat().filter((group) => typeof group === "string"),
    groupsWithheld: withholdsGroups(claims, names),
  };
}
