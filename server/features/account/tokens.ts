import { randomUUID } from "node:crypto";
import type { TOKEN_LABELS } from "@/lib/api/action-labels";
import { formatDuration } from "@/lib/api/duration";
import type { NewToken, RevokeRequest, Right, Token, TokenRequest, TokensResult } from "@/lib/api/identity";
import { refusal } from "@/lib/api/problem";
import { days, optionalTimestamp, timestamp } from "@/lib/kube/time";
import { bareRecord, logAction, type StoredAction } from "@/server/audit/record";
import { isOnEverything, matcherOf } from "@/server/auth/scope/scope";
import { digest, newToken } from "@/server/auth/secrets";
import type { AuthSettings, TokenSettings } from "@/server/auth/settings";
import { TokenTable, type StoredToken } from "@/server/auth/token-table";
import { stateOf, TOKEN_PREFIX } from "@/server/auth/tokens";
import type { Call } from "@/server/features/operation";

const MOST_PER_OWNER = 50;
const LISTED_AFTER_EXPIRY = days(30);

/** A pattern that matches another pattern's text matches all that this one does, since `*` matches only a `*` there. */
function assertNoWider(wanted: Right, rights: readonly Right[]): void {
  const enough = rights.filter(({ role }) => role === "operator" || wanted.role === "viewer");
  for (const managementCluster of wanted.managementClusters) {
    const there = enough.filter((right) => matcherOf(right.managementClusters)(managementCluster));
    const lacking = wanted.namespaces.find(
      (namespace) => !there.some((right) => matcherOf(right.namespaces)(namespace)),
    );
    if (lacking !== undefined)
      throw refusal(
        403,
        "Wider than your rights",
        `You are no ${wanted.role} of the namespaces ${lacking} in ${managementCluster}.`,
      );
  }
}

function toToken(stored: StoredToken, settings: TokenSettings): Token {
  const { id, name, owner, right, createdAt, expiresAt, lastUsedAt } = stored;
  return {
    id,
    name,
    owner,
    ...right,
    createdAt: timestamp(createdAt),
    expiresAt: timestamp(Math.min(expiresAt, createdAt + settings.maxLifetime)),
    lastUsedAt: optionalTimestamp(lastUsedAt),
    state: stateOf(stored, settings, Date.now()),
  };
}

/** A token's audit record belongs to no management cluster, so only those who see everything get it. */
function recordOf(what: keyof typeof TOKEN_LABELS, actor: string, token: StoredToken): StoredAction {
  const { id, name, owner, right, expiresAt } = token;
  const where = `${right.namespaces.join(", ")} in ${right.managementClusters.join(", ")}`;
  const detail = `Token ${name} of ${owner}, id ${id}: ${right.role} of ${where}, until ${timestamp(expiresAt)}`;
  return bareRecord({
    actor,
    reason: "",
    remedy: what,
    managementCluster: "",
    object: `Token//${name}`,
    inMemory: false,
    detail,
  });
}

/** `auth` is absent without sign-in. */
type TokensCall = Call & { auth?: AuthSettings };

function settingsFor({ auth, caller }: TokensCall): TokenSettings {
  if (!auth) throw refusal(404, "No tokens", "Without sign-in, a script needs no token.");
  if (!auth.tokens.enabled) throw refusal(404, "No tokens", "This Refloat has API tokens turned off.");
  // Otherwise a stolen token could outlive its revocation, through another that it had made.
  if (caller.profile.signedInBy === "token" || caller.profile.signedInBy === "jwt")
    throw refusal(403, "Not permitted", "Only a signed-in person can list, make or revoke tokens.");
  return auth.tokens;
}

function visibleTokens({ store, caller: { name, profile } }: Call): Promise<StoredToken[]> {
  const isAdministrator = profile.rights.some((right) => right.role === "operator" && isOnEverything(right));
  return store.table(TokenTable).list(isAdministrator ? undefined : name);
}

export async function readTokens(call: TokensCall): Promise<TokensResult> {
  const settings = settingsFor(call);
  const tokens = (await visibleTokens(call)).map((token) => toToken(token, settings));
  const limits = {
    maxLifetimeSeconds: settings.maxLifetime / 1000,
    operatorGraceSeconds: settings.operatorGrace / 1000,
    viewerGraceSeconds: settings.viewerGrace / 1000,
  };
  return { tokens, total: tokens.length, limits };
}

export async function issueToken(
  call: TokensCall,
  { name, expiresAt: expiry, ...right }: TokenRequest,
): Promise<NewToken> {
  const { caller, store, log } = call;
  const settings = settingsFor(call);
  const [now, expiresAt] = [Date.now(), Date.parse(expiry)];
  if (expiresAt <= now || expiresAt > now + settings.maxLifetime)
    throw refusal(
      400,
      "Invalid body",
      `expiresAt: expected a time within the next ${formatDuration(settings.maxLifetime)}`,
    );
  assertNoWider(right, caller.profile.rights);
  await store.table(TokenTable).pruneExpired(now - LISTED_AFTER_EXPIRY);
  if ((await store.table(TokenTable).list(caller.name)).length >= MOST_PER_OWNER)
    throw refusal(409, "Too many tokens", `One person may have ${MOST_PER_OWNER} tokens. Revoke one first.`);

  const owner = { owner: caller.name, ownerGroups: caller.profile.groups, ownerSeenAt: caller.confirmedAt };
  const token = { id: randomUUID(), name, right, createdAt: now, expiresAt, ...owner };
  const [secret, record] = [TOKEN_PREFIX + newToken(), recordOf("create-token", caller.name, token)];
  if (!(await store.table(TokenTable).add(token, digest(secret), record)))
    throw refusal(409, "Name taken", `You have a token called ${name} already.`);
  logAction(log, record);
  return { ...toToken(token, settings), secret };
}

export async function removeToken(call: TokensCall, { id }: RevokeRequest): Promise<Token> {
  const { caller, store, log } = call;
  const settings = settingsFor(call);
  const token = (await visibleTokens(call)).find((it) => it.id === id);
  const record = token && recordOf("revoke-token", caller.name, token);
  if (!token || !record || !(await store.table(TokenTable).remove(id, record)))
    throw refusal(404, "No such token", "You have no token with this id. It may have been revoked.");
  logAction(log, record);
  return { ...toToken(token, settings), state: "expired" };
}
