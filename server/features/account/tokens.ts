import { randomUUID } from "node:crypto";
import type { TOKEN_LABELS } from "@/lib/api/action-labels";
import { formatDuration } from "@/lib/api/duration";
import type { NewToken, RevokeRequest, Right, Token, TokenRequest, TokensResult } from "@/lib/api/identity";
import { invalid, refusal } from "@/lib/api/problem";
import { describeRight } from "@/lib/api/right-words";
import { days, optionalTimestamp, timestamp } from "@/lib/kube/time";
import { bareRecord, logAction, type StoredAction } from "@/server/audit/record";
import { isOnEverything } from "@/server/auth/scope/scope";
import { digest, newToken } from "@/server/auth/secrets";
import type { AuthSettings } from "@/server/auth/settings";
import { TokenTable, type StoredToken } from "@/server/auth/token-table";
import { standingOf, TOKEN_PREFIX, uncoveredPartOf } from "@/server/auth/tokens";
import type { Call } from "@/server/features/operation";

const MOST_PER_OWNER = 50;
const LISTED_AFTER_EXPIRY = days(30);

/** The rights come first, so that nobody learns which management clusters exist outside their scope. */
function assertGrantable({ caller, fleet }: Call, wanted: Right): void {
  const lacking = uncoveredPartOf(wanted, caller.profile.rights);
  if (lacking)
    throw refusal(
      403,
      "Wider than your rights",
      `A token gets only rights that you have, and you are not ${describeRight(lacking)}.`,
    );
  // A pattern may be meant for management clusters to come.
  const unknown = wanted.managementClusters.find(
    (name) => !name.includes("*") && !fleet.sources.some((source) => source.name === name),
  );
  if (unknown !== undefined)
    throw invalid([{ field: "managementClusters", detail: `There is no management cluster called ${unknown}` }]);
}

function toToken(stored: StoredToken, auth: AuthSettings): Token {
  const { id, name, owner, right, createdAt, expiresAt, lastUsedAt } = stored;
  return {
    id,
    name,
    owner,
    ...right,
    createdAt: timestamp(createdAt),
    expiresAt: timestamp(Math.min(expiresAt, createdAt + auth.tokens.maxLifetime)),
    lastUsedAt: optionalTimestamp(lastUsedAt),
    ...standingOf(stored, auth, Date.now()),
  };
}

/** A token's audit record belongs to no management cluster, so only those who see everything get it. */
function recordOf(what: keyof typeof TOKEN_LABELS, actor: string, token: StoredToken): StoredAction {
  const { id, name, owner, right, expiresAt } = token;
  const detail = `Token ${name} of ${owner}, id ${id}: ${describeRight(right)}, until ${timestamp(expiresAt)}`;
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

function authFor({ auth, caller }: TokensCall): AuthSettings {
  if (!auth) throw refusal(404, "No tokens", "Without sign-in, a script needs no token.");
  if (!auth.tokens.enabled) throw refusal(404, "No tokens", "This Refloat has API tokens turned off.");
  // Otherwise a stolen token could outlive its revocation, through another that it had made.
  if (caller.profile.signedInBy === "token" || caller.profile.signedInBy === "jwt")
    throw refusal(403, "Not permitted", "Only a signed-in person can list, make or revoke tokens.");
  return auth;
}

function visibleTokens({ store, caller: { name, profile } }: Call): Promise<StoredToken[]> {
  const isAdministrator = profile.rights.some((right) => right.role === "operator" && isOnEverything(right));
  return store.table(TokenTable).list(isAdministrator ? undefined : name);
}

export async function readTokens(call: TokensCall): Promise<TokensResult> {
  const auth = authFor(call);
  const settings = auth.tokens;
  const tokens = (await visibleTokens(call)).map((token) => toToken(token, auth));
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
  const auth = authFor(call);
  const { maxLifetime } = auth.tokens;
  const [now, expiresAt] = [Date.now(), Date.parse(expiry)];
  if (expiresAt <= now || expiresAt > now + maxLifetime)
    throw invalid([
      { field: "expiresAt", detail: `A token must expire within the next ${formatDuration(maxLifetime)}` },
    ]);
  assertGrantable(call, right);
  await store.table(TokenTable).pruneExpired(now - LISTED_AFTER_EXPIRY);
  if ((await store.table(TokenTable).list(caller.name)).length >= MOST_PER_OWNER)
    throw refusal(409, "Too many tokens", `One person may have ${MOST_PER_OWNER} tokens. Revoke one first.`);

  const owner = { owner: caller.name, ownerGroups: caller.profile.groups, ownerSeenAt: caller.confirmedAt };
  const token = { id: randomUUID(), name, right, createdAt: now, expiresAt, ...owner };
  const [secret, record] = [TOKEN_PREFIX + newToken(), recordOf("create-token", caller.name, token)];
  if (!(await store.table(TokenTable).add(token, digest(secret), record)))
    throw refusal(409, "Name taken", `You have a token called ${name} already.`);
  logAction(log, record);
  return { ...toToken(token, auth), secret };
}

export async function removeToken(call: TokensCall, { id }: RevokeRequest): Promise<Token> {
  const { caller, store, log } = call;
  const auth = authFor(call);
  const token = (await visibleTokens(call)).find((it) => it.id === id);
  const record = token && recordOf("revoke-token", caller.name, token);
  if (!token || !record || !(await store.table(TokenTable).remove(id, record)))
    throw refusal(404, "No such token", "You have no token with this id. It may have been revoked.");
  logAction(log, record);
  return { ...toToken(token, auth), state: "expired", limitation: "The token has been revoked." };
}
