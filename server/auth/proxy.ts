import { minutes } from "@/lib/kube/time";
import type { Store } from "@/server/store/store";
import { addressMatcher } from "./addresses";
import type { Authenticator, SignInObserver, Visit } from "./authenticator";
import { callerOf, type Caller, type Identity } from "./caller";
import { ProxySessions } from "./proxy-sessions";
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
  { store, observer }: { store: Store; observer: SignInObserver },
): Authenticator {
  const isTrusted = addressMatcher(settings.trustedPeers);
  const sessions = settings.sessionCookie && new ProxySessions(settings.sessionCookie, store);
  const readOnly = bindings.map((binding): Binding => ({ ...binding, role: "viewer" }));

  function identityOf({ headers, peer }: Visit): Identity | undefined {
    // Two names mean that the proxy added its own to one that the client sent.
    const [name, second] = valuesOf(headers, settings.userHeader);
    if (!isTrusted(peer) || !name || second) return undefined;
    const groups = valuesOf(headers, settings.groupsHeader);
    return { name, groups, groupsWithheld: false, signedInBy: "proxy", signOutUrl: settings.signOutUrl };
  }

  function callerAt(identity: Identity, confirmedAt: number): Caller {
    const caller = callerOf(identity, bindings);
    const isOperator = caller.profile.rights.some(({ role }) => role === "operator");
    if (!isOperator || Date.now() - confirmedAt <= settings.operatorGrace) return caller;
    return callerOf({ ...identity, needsSignInToWrite: true }, readOnly);
  }

  return {
    async identify(visit) {
      const identity = identityOf(visit);
      if (!identity) return undefined;
      const confirmedAt = sessions ? await sessions.confirmedAt(identity.name, visit.headers) : Date.now();
      await observer.confirmed(identity, confirmedAt);
      return { ...callerAt(identity, confirmedAt), confirmedAt };
    },
    streamLifetime: minutes(1),
  };
}
