// By default oauth2-proxy lets a session through for a week, and never asks the identity provider again. But it passes
// its cookie on, and has verified the time in it: that of the sign-in, or of the last refresh.
import { days, minutes } from "@/lib/kube/time";
import { instant } from "@/server/store/schema";
import type { Store } from "@/server/store/store";
import { Table } from "@/server/store/table";
import { digest } from "./secrets";

const LONG_AGO = 0;

/** `value|seconds|signature`, in characters that every cookie parser reads alike. */
const SIGNED_VALUE = /^[\w=-]+\|(\d+)\|[\w=-]+$/;

/**
 * Undefined without the cookie. A client can add cookies beside the one that the proxy verified, so the oldest counts.
 * A cookie library would give only one of each name.
 */
export function sessionTimeOf(header: string, name: string): number | undefined {
  const cookies = header.split(";").map((cookie) => cookie.split(/=(.*)/s).map((part) => part.trim()));
  const valuesOf = (wanted: string) => cookies.flatMap(([key, value = ""]) => (key === wanted ? value : []));
  // A large session is split into NAME_0, NAME_1 and so on.
  let joined = "";
  for (let index = 0, parts; (parts = valuesOf(`${name}_${index}`)).length > 0; index++) {
    if (parts.length > 1 || !parts[0]) return LONG_AGO;
    joined += parts[0];
  }
  const values = [...valuesOf(name), ...(joined ? [joined] : [])];
  const times = values.map((value) => Number(SIGNED_VALUE.exec(value)?.[1] ?? LONG_AGO) * 1000);
  return times.length > 0 ? Math.min(Date.now(), ...times) : undefined;
}

/** A cookie's holder is remembered well beyond the life of a proxy's cookie. */
const REMEMBERED_FOR = days(90);

/** The people who have come with the cookie. No id of Refloat's own sessions has a colon. */
class CookieHolders extends Table {
  async add(name: string, now: number): Promise<void> {
    const times = { expires_at: instant(now + REMEMBERED_FOR), refresh_at: instant(now) };
    await this.db
      .insertInto("sessions")
      .values({ id: `proxy:${digest(name)}`, content: "{}", ...times })
      .onConflict((conflict) => conflict.column("id").doUpdateSet(times))
      .execute();
  }

  async has(name: string, now: number): Promise<boolean> {
    const row = await this.db
      .selectFrom("sessions")
      .select("id")
      .where("id", "=", `proxy:${digest(name)}`)
      .where("expires_at", ">", instant(now))
      .executeTakeFirst();
    return row !== undefined;
  }
}

const MOST_CACHED = 10_000;

export class ProxySessions {
  /** Who has had the cookie, by name, so that not every request waits for the database. */
  private readonly cache = new Map<string, { hasCookie: Promise<boolean>; at: number }>();

  constructor(
    private readonly cookieName: string,
    private readonly store: Store,
  ) {}

  /**
   * When the identity provider last vouched for the person. A proxy without the cookie is taken at its word. Someone
   * who has had it gains nothing by keeping it from Refloat.
   */
  async confirmedAt(name: string, headers: Headers): Promise<number> {
    const time = sessionTimeOf(headers.get("cookie") ?? "", this.cookieName);
    const hasHadCookie = await this.remember(name, time !== undefined);
    return time ?? (hasHadCookie ? LONG_AGO : Date.now());
  }

  private remember(name: string, hasCookie: boolean): Promise<boolean> {
    const [key, now] = [`${hasCookie} ${name}`, Date.now()];
    const cached = this.cache.get(key);
    if (cached && now - cached.at < minutes(1)) return cached.hasCookie;
    if (this.cache.size >= MOST_CACHED) this.cache.clear();
    const table = this.store.table(CookieHolders);
    const asked = hasCookie ? table.add(name, now).then(() => true) : table.has(name, now);
    // People can still read while the database is down. Nothing can be changed then.
    const answer = asked.catch(() => cached?.hasCookie ?? hasCookie);
    this.cache.set(key, { hasCookie: answer, at: now });
    return answer;
  }
}
