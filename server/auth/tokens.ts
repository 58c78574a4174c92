import type { Logger } from "pino";
import { formatDuration } from "@/lib/api/duration";
import type { Right, Token } from "@/lib/api/identity";
import { refusal } from "@/lib/api/problem";
import { describeRight } from "@/lib/api/right-words";
import { minutes, timestamp } from "@/lib/kube/time";
import type { Store } from "@/server/store/store";
import type { SignInObserver } from "./authenticator";
import { callerOf, type Caller } from "./caller";
import { matcherOf, Scope } from "./scope/scope";
import { digest } from "./secrets";
import type { AuthSettings, TokenSettings } from "./settings";
import { TokenTable, type StoredToken } from "./token-table";

/** The prefix lets secret scanners find a token, and tells it from the bearer tokens that a sign-in proxy passes on. */
export const TOKEN_PREFIX = "refloat_";

const placesOf = ({ role, managementClusters, namespaces }: Right): Right[] =>
  managementClusters.flatMap((name) =>
    namespaces.map((namespace) => ({ role, managementClusters: [name], namespaces: [namespace] })),
  );

/** A pattern that matches another pattern's text matches all that this one does, since `*` matches only a `*` there. */
export function uncoveredPartOf(wanted: Right, rights: readonly Right[]): Right | undefined {
  const enough = rights
    .filter(({ role }) => role === "operator" || wanted.role === "viewer")
    .map((right) => ({ isIn: matcherOf(right.managementClusters), covers: matcherOf(right.namespaces) }));
  return placesOf(wanted).find(
    (place) =>
      !enough.some(({ isIn, covers }) => place.managementClusters.every(isIn) && place.namespaces.every(covers)),
  );
}

const overlap = (own: string[], bound: string[]): boolean =>
  own.some(matcherOf(bound)) || bound.some(matcherOf(own, false));

type Standing = Pick<Token, "state" | "limitation">;

/**
 * Refloat hears from the identity provider about a person only while they are signed in. So a token's rights lapse when
 * its owner stays away, as someone who has left does.
 */
function lapseOf(token: StoredToken, settings: TokenSettings, now: number): Standing | undefined {
  const { right, owner, createdAt, expiresAt, ownerSeenAt } = token;
  const end = Math.min(expiresAt, createdAt + settings.maxLifetime);
  if (now >= end) return { state: "expired", limitation: `The token expired at ${timestamp(end)}. Make a new one.` };
  const until = (what: string, why: string) => `The token ${what} until ${owner} signs in again, because ${why}.`;
  if (ownerSeenAt === undefined)
    return { state: "suspended", limitation: until("is off", "the identity provider no longer vouches for them") };
  const away = (grace: number) => `they have not been seen for over ${formatDuration(grace)}`;
  if (now - ownerSeenAt > settings.viewerGrace)
    return { state: "suspended", limitation: until("is off", away(settings.viewerGrace)) };
  if (right.role === "operator" && now - ownerSeenAt > settings.operatorGrace)
    return { state: "read-only", limitation: until("only reads", away(settings.operatorGrace)) };
  return undefined;
}

/** Words the rights that a token has lost. The owner's scope is what limits each request. */
function lossOf({ right, owner }: StoredToken, ownerRights: readonly Right[]): Standing | undefined {
  const lost = uncoveredPartOf(right, ownerRights);
  if (!lost) return undefined;
  const left = ownerRights.filter(
    (it) => overlap(right.managementClusters, it.managementClusters) && overlap(right.namespaces, it.namespaces),
  );
  const mayWrite = left.some(({ role }) => role === "operator");
  const [state, what]: [Token["state"], string] =
    left.length === 0
      ? ["suspended", "has lost its rights"]
      : right.role === "operator" && !mayWrite
        ? ["read-only", "only reads"]
        : ["active", "has lost some of its rights"];
  return { state, limitation: `The token ${what}, because ${owner} is no longer ${describeRight(lost)}.` };
}

const ownerOf = ({ owner, ownerGroups }: StoredToken, { bindings }: TokenContext["auth"]): Caller =>
  callerOf({ name: owner, groups: ownerGroups, groupsWithheld: false, signedInBy: "token" }, bindings);

const WORST_FIRST: Token["state"][] = ["expired", "suspended", "read-only", "active"];

/** What a token can do now, and why that is less than it was made for. */
export function standingOf(token: StoredToken, auth: TokenContext["auth"], now: number): Standing {
  const limits = [lossOf(token, ownerOf(token, auth).profile.rights), lapseOf(token, auth.tokens, now)];
  const [worst] = WORST_FIRST.flatMap((state) => limits.find((limit) => limit?.state === state) ?? []);
  return worst ?? { state: "active" };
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
  const { state, limitation = "" } = lapseOf(token, auth.tokens, now) ?? {};
  if (state === "expired" || state === "suspended") throw refusal(401, `Token ${state}`, limitation);
  if (now - (token.lastUsedAt ?? 0) > minutes(1))
    await store
      .table(TokenTable)
      .markUsed(token.id, now)
      .catch((err: unknown) => log.warn({ err }, "A token's use was not stored"));

  const owner = ownerOf(token, auth);
  const right = state === "read-only" ? { ...token.right, role: "viewer" as const } : token.right;
  const name = `${token.owner} (token ${token.name})`;
  return {
    ...owner,
    name,
    scope: new Scope([right], owner.scope),
    profile: {
      ...owner.profile,
      name,
      groups: [],
      rights: [{ ...right, through: [token.owner] }],
      ownerRights: owner.profile.rights.map(({ through, ...ownerRight }) => ownerRight),
      limitation: standingOf(token, auth, now).limitation,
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
