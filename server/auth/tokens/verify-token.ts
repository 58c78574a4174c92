import type { Logger } from "pino";
import { refusal } from "@/lib/api/problem";
import { minutes, timestamp } from "@/lib/kube/time";
import type { Store } from "@/server/store/store";
import { callerOf, type Caller } from "../caller";
import { digest } from "../oidc/secrets";
import { Scope } from "../scope/scope";
import type { AuthSettings } from "../settings";
import { stateOf } from "./token-state";

export interface TokenContext {
  auth: Pick<AuthSettings, "bindings" | "tokens">;
  store: Pick<Store, "tokens">;
  log: Logger;
}

/** Each request looks the token up, so a revocation holds on every replica at once. */
export async function verifyToken({ auth, store, log }: TokenContext, secret: string): Promise<Caller> {
  if (!auth.tokens.enabled) throw refusal(401, "Token not valid", "This Refloat has API tokens turned off.");
  const token = await store.tokens.find(digest(secret));
  if (!token) throw refusal(401, "Token not valid", "No such token exists. It may have been revoked.");
  const now = Date.now();
  const state = stateOf(token, auth.tokens, now);
  if (state === "expired") throw refusal(401, "Token expired", `The token ${token.name} has expired. Make a new one.`);
  if (state === "suspended")
    throw refusal(401, "Token suspended", `The token ${token.name} works again once its owner has signed in.`);
  if (now - (token.lastUsedAt ?? 0) > minutes(1))
    await store.tokens
      .markUsed(token.id, now)
      .catch((err: unknown) => log.warn({ err }, "A token's use was not stored"));

  const identity = { groups: token.ownerGroups, groupsWithheld: false, signedInBy: "token" as const };
  const owner = callerOf({ ...identity, name: token.owner }, auth.bindings);
  const right = state === "read-only" ? { ...token.right, role: "viewer" as const } : token.right;
  const name = `${token.owner} (token ${token.name})`;
  return {
    ...owner,
    name,
    scope: new Scope([right], owner.scope),
    profile: {
      ...identity,
      name,
      groups: [],
      rights: [{ ...right, through: [token.owner] }],
      ownerRights: owner.profile.rights.map(({ through, ...ownerRight }) => ownerRight),
      expiresAt: timestamp(token.expiresAt),
    },
  };
}
