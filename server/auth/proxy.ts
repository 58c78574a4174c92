import { minutes } from "@/lib/kube/time";
import { addressMatcher } from "./addresses";
import type { Authenticator, SignInObserver, Visit } from "./authenticator";
import { callerOf, type Identity } from "./caller";
import type { Binding, ProxySettings } from "./settings";

/** Node reads headers as Latin-1, and proxies write UTF-8. A repeated header arrives joined by commas. */
const valuesOf = (headers: Headers, name: string): string[] =>
  Buffer.from(headers.get(name) ?? "", "latin1")
    .toString()
    .split(",")
    .map((value) => value.trim())
    .filter(Boolean);

export function proxyAuthenticator(
  settings: ProxySettings,
  bindings: readonly Binding[],
  observer?: SignInObserver,
): Authenticator {
  const isTrusted = addressMatcher(settings.trustedPeers);

  function identityOf({ headers, peer }: Visit): Identity | undefined {
    // Two names mean that the proxy added its own to one that the client sent.
    const [name, second] = valuesOf(headers, settings.userHeader);
    if (!isTrusted(peer) || !name || second) return undefined;
    const groups = valuesOf(headers, settings.groupsHeader);
    return { name, groups, groupsWithheld: false, signedInBy: "proxy", signOutUrl: settings.signOutUrl };
  }

  return {
    async identify(visit) {
      const identity = identityOf(visit);
      if (identity) await observer?.confirmed(identity);
      return identity && callerOf(identity, bindings);
    },
    streamLifetime: minutes(1),
  };
}
