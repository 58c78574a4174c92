import type { Logger } from "pino";
import type { Token } from "@/lib/api/identity";
import { refusal } from "@/lib/api/problem";
import { minutes, timestamp } from "@/lib/kube/time";
import type { Store } from "@/server/store/store";
import type { SignInObserver } from "./authenticator";
import { callerOf, type Caller } from "./caller";
import { Scope } from "./scope/scope";
import { digest } from "./secrets";
import type { AuthSettings, TokenSettings } from "./settings";
import { TokenTable, type StoredToken } from "./token-table";

/** The prefix lets secret scanners find a token, and tells it from the bearer tokens that a sign-in proxy passes on. */
export const TOKEN_PREFIX = "refloat_";

/**
 * Refloat hears from the identity provider about a person only while they are signed in. So a token's rights lapse when
 * its owner stays away, as someone who has left does.
 */
export function stateOf(token: StoredToken, settings: TokenSettings, now: number): Token["state"] {
  const { right, createdAt, expiresAt, ownerSeenAt = -Infinity } = token;
  if (now >= Math.min(expiresAt, createdAt + settings.maxLifetime)) return "expired";
  if (now - ownerSeenAt > settings.viewerGrace) return "suspended";
  return right.role === "operator" && now - ownerSeenAt > settings.operatorGrace ? "read-only" : "active";
}

interface TokenContext {
  auth: Pick<AuthSettings, "bindings" | "tokens">;
  store: Store;
  log: Logger;
}

/** Each request looks the token up, so a revocation holds on every replica at once. */
export async function verifyToken({ auth, store, log }: TokenContext, secret: string): Promise<Caller> {
  if (!auth.tokens.enabled) throw refusal(401, "Token not valid", "This Refloat has API tokens turned off.");
  const token = await store.table(TokenTable).find(digest(secret));
  if (!token) throw refusal(401, "Token not valid", "No such token exists. It may have been revoked.");
  const now = Date.now();
  const state = stateOf(token, auth.tokens, now);
  if (state === "expired") throw refusal(401, "Token expired", `The token ${token.name} has expired. Make a new one.`);
  if (state === "suspended")
    throw refusal(401, "Token suspended", `The token ${token.name} works again once its owner has signed in.`);
  if (now - (token.lastUsedAt ?? 0) > minutes(1))
    await store
      .table(TokenTable)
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

const MOST_REMEMBERED = 10_000;

/** Copies onto each person's tokens what sign-in has last said of them. */
export function ownerObserver({ store, log }: TokenContext): SignInObserver {
  // A proxy confirms a person on every request, which must not be a write each time.
  const stored = new Map<string, { groups: string; at: number; storedAt: number }>();
  return {
    async confirmed({ name, groups }, at) {
      const seen = { groups: JSON.stringify(groups), at, storedAt: Date.now() };
      const last = stored.get(name);
      if (last?.groups === seen.groups && Math.max(at - last.at, seen.storedAt - last.storedAt) < minutes(1)) return;
      if (stored.size >= MOST_REMEMBERED) stored.clear();
      stored.set(name, seen);
      // People can still read while the database is down, and no token works then.
      await store
        .table(TokenTable)
        .confirmOwner(name, groups, at)
        .catch((err: unknown) => log.warn({ err, user: name }, "A person's tokens could not be given their groups"));
    },
    async refused(name) {
      stored.delete(name);
      await store.table(TokenTable).suspendOwner(name);
    },
  };
}
