import { minutes } from "@/lib/kube/time";
import type { SignInObserver } from "../authenticator";
import type { TokenContext } from "./verify-token";

const MOST_REMEMBERED = 10_000;

/** Copies onto each person's tokens what sign-in has last said of them. */
export function ownerObserver({ store, log }: TokenContext): SignInObserver {
  // A proxy confirms a person on every request, which must not be a write each time.
  const stored = new Map<string, { groups: string; at: number }>();
  return {
    async confirmed({ name, groups }) {
      const [last, seen] = [stored.get(name), { groups: JSON.stringify(groups), at: Date.now() }];
      if (last?.groups === seen.groups && seen.at - last.at < minutes(1)) return;
      if (stored.size >= MOST_REMEMBERED) stored.clear();
      stored.set(name, seen);
      // People can still read while the database is down, and no token works then.
      await store.tokens
        .confirmOwner(name, groups, seen.at)
        .catch((err: unknown) => log.warn({ err, user: name }, "A person's tokens could not be given their groups"));
    },
    async refused(name) {
      stored.delete(name);
      await store.tokens.suspendOwner(name);
    },
  };
}
