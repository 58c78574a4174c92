import type { Logger } from "pino";
import { isDatabaseDown, type SessionProblem } from "@/lib/api/problem";
import { seconds } from "@/lib/kube/time";
import { digest, newToken, seal, unseal } from "@/server/auth/secrets";
import type { SignInObserver } from "../authenticator";
import type { OidcSettings } from "../settings";
import { describeFailure, isRefusal, personOf, type IdentityProvider } from "./provider";
import type { Person, Session, SessionTable } from "./tables";

/** A replica's claim on a refresh lasts longer than the requests of one refresh may take. */
const REFRESH_LEASE = seconds(30);

interface Context {
  table: SessionTable;
  provider: Pick<IdentityProvider, "refresh">;
  settings: OidcSettings;
  log: Pick<Logger, "info" | "warn">;
  observer?: SignInObserver;
}

/** A session is known by its token, which only the browser keeps. */
export class Sessions {
  private readonly resuming = new Map<string, Promise<Session | undefined>>();
  /** The sessions by id, as the database last gave them, oldest first. */
  private readonly lastSeen = new Map<string, { session: Session; at: number }>();

  constructor(private readonly context: Context) {}

  async begin(person: Person, refreshToken: string | undefined): Promise<string> {
    const { table, settings } = this.context;
    const now = Date.now();
    const times = { expiresAt: now + settings.sessionLifetime, refreshAt: now + settings.refreshInterval };
    // The expiry in the token only serves `problemOf`, once the session's row is gone.
    const token = `${newToken()}.${times.expiresAt}`;
    const sealedRefreshToken = refreshToken && (await seal(refreshToken, token));
    await table.add({ id: digest(token), person, sealedRefreshToken, confirmedAt: now, ...times }, now);
    await this.context.observer?.confirmed(person, now);
    return token;
  }

  /** Requests that arrive together wait for one refresh, so that none slips past a revoked grant. */
  resume(token: string): Promise<Session | undefined> {
    const resuming = this.resuming.get(token) ?? this.loadOrRecall(token).finally(() => this.resuming.delete(token));
    this.resuming.set(token, resuming);
    return resuming;
  }

  /** Why `resume` has refused a token. */
  async problemOf(token: string): Promise<SessionProblem> {
    if (await this.context.table.find(digest(token), Date.now())) return "unconfirmed";
    return Number(token.split(".")[1]) <= Date.now() ? "expired" : "ended";
  }

  end(token: string): Promise<void> {
    this.lastSeen.delete(digest(token));
    return this.context.table.remove(digest(token));
  }

  /** Whoever is signed in can still read while the database is down. They can change nothing without it. */
  private async loadOrRecall(token: string): Promise<Session | undefined> {
    const id = digest(token);
    for (const [other, { at }] of this.lastSeen) {
      if (Date.now() - at <= this.context.settings.outageGrace) break;
      this.lastSeen.delete(other);
    }
    try {
      const session = await this.load(token);
      this.lastSeen.delete(id);
      if (session) this.lastSeen.set(id, { session, at: Date.now() });
      return session;
    } catch (error) {
      const session = this.lastSeen.get(id)?.session;
      if (!isDatabaseDown(error) || !session || session.expiresAt <= Date.now()) throw error;
      return session;
    }
  }

  private async load(token: string): Promise<Session | undefined> {
    const { table, settings } = this.context;
    const now = Date.now();
    let session = await table.find(digest(token), now);
    // One replica at a time, because a provider may take a refresh token's second use for theft.
    if (
      session?.sealedRefreshToken &&
      session.refreshAt <= now &&
      (await table.claimRefresh(session, now + REFRESH_LEASE))
    ) {
      await this.refresh(session, await unseal(session.sealedRefreshToken, token), token);
      session = await table.find(session.id, Date.now());
    }
    const isUnconfirmed = Date.now() - (session?.failingSince ?? Infinity) > settings.outageGrace;
    return isUnconfirmed ? undefined : session;
  }

  private async refresh(session: Session, refreshToken: string, token: string): Promise<void> {
    const { table, provider, settings, log, observer } = this.context;
    const { name: user, subject } = session.person;
    const next = { ...session };
    const end = async (cause: string) => {
      log.info({ user, cause }, "The identity provider ended a session");
      await observer?.refused(user);
      return this.end(token);
    };
    try {
      const grant = await provider.refresh(refreshToken, subject);
      if (grant.refreshToken) next.sealedRefreshToken = await seal(grant.refreshToken, token);
      const person = personOf(await grant.readClaims(), settings);
      if (person?.subject !== subject) return await end("It no longer names the same person");
      next.person = person;
      next.confirmedAt = Date.now();
      next.failingSince = undefined;
      if (person.name !== user) await observer?.refused(user);
      await observer?.confirmed(person, next.confirmedAt);
    } catch (error) {
      if (isRefusal(error)) return end(describeFailure(error));
      log.warn({ user, cause: describeFailure(error) }, "A session could not be refreshed");
      next.failingSince ??= Date.now();
    }
    await table.update({ ...next, refreshAt: Date.now() + settings.refreshInterval });
  }
}
