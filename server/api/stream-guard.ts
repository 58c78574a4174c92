import { refusal } from "@/lib/api/problem";
import type { Authenticator, Visit } from "@/server/auth/authenticator";
import type { Caller } from "@/server/auth/caller";

const MAX_STREAMS_PER_USER = 20;
const RECHECK_MS = 1000;

/** Opens a stream that ends when `ending` fires, or refuses. */
export type StreamGuard = <Stream>(
  caller: Caller,
  visit: Visit,
  gone: AbortSignal,
  open: (ending: AbortController) => Stream,
) => Stream;

/** The guard identifies the caller again and again, because a session may end on another replica, or by time alone. */
export function createStreamGuard(authenticator: Authenticator, mostPerUser = MAX_STREAMS_PER_USER): StreamGuard {
  const counts = new Map<string, number>();

  function count(name: string, change: number): void {
    const total = (counts.get(name) ?? 0) + change;
    if (total > 0) counts.set(name, total);
    else counts.delete(name);
  }

  return ({ name, scope }, visit, gone, open) => {
    if ((counts.get(name) ?? 0) >= mostPerUser)
      throw refusal(429, "Too many streams", `One user may hold ${mostPerUser} streams. Close a tab.`);
    const ending = new AbortController();
    const stream = open(ending);
    const endsAt = Date.now() + (authenticator.streamLifetime ?? Infinity);
    const end = () => ending.abort();

    async function recheck(): Promise<void> {
      const current = await authenticator.identify(visit);
      if (current?.scope.key !== scope.key || Date.now() >= endsAt) end();
    }

    const timer = setInterval(() => void recheck().catch(end), RECHECK_MS).unref();
    count(name, 1);
    ending.signal.addEventListener("abort", () => {
      clearInterval(timer);
      count(name, -1);
    });
    if (gone.aborted) end();
    gone.addEventListener("abort", end);
    return stream;
  };
}
