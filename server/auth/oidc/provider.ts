import * as client from "openid-client";
import { AuthorizationResponseError, ClientError, ResponseBodyError } from "openid-client";
import type { SignInFailure } from "@/lib/api/identity";
import { isFields, textAt } from "@/lib/kube/fields";
import { outgoingFetch } from "@/server/sources/network/request";
import type { OidcSettings } from "../settings";
import { stateWithReturnUrl } from "./return-url";
import type { Checks, Person } from "./tables";

const PASSING_ERRORS = ["temporarily_unavailable", "server_error"];
const NO_ANSWER = ["OAUTH_TIMEOUT", "OAUTH_RESPONSE_IS_NOT_CONFORM", "OAUTH_RESPONSE_IS_NOT_JSON"];

/** Whether the provider has refused a grant. Providers differ in what they call a revoked one: not all say `invalid_grant`. */
export const isRefusal = (error: unknown): boolean =>
  error instanceof ResponseBodyError && [400, 403].includes(error.status) && !PASSING_ERRORS.includes(error.error);

/** Something answers at the configured issuer, but is not that issuer. Trying again will not help. */
class IssuerError extends Error {}

function explainDiscoveryError(error: unknown, issuer: string): unknown {
  if (!(error instanceof ClientError)) return error;
  const { cause } = error;
  if (cause instanceof Response && (cause.ok || [404, 410].includes(cause.status)))
    return new IssuerError(`auth.oidc.issuer is ${issuer}, which has no discovery document (HTTP ${cause.status})`);
  if (textAt(cause, "attribute") !== "issuer") return error;
  const found = textAt(cause, "body.issuer")?.slice(0, 200);
  return new IssuerError(`auth.oidc.issuer is ${issuer}, but the provider calls itself ${found}`);
}

export function failureOf(error: unknown): SignInFailure {
  if (error instanceof IssuerError) return "issuer";
  if (error instanceof AuthorizationResponseError) return "denied";
  const isSilent = error instanceof ClientError ? NO_ANSWER.includes(error.code ?? "") : error instanceof TypeError;
  return isSilent ? "unreachable" : "invalid";
}

/** Words a failure for the log, which must never get the error itself: its causes hold the tokens. */
export function describeFailure(error: unknown): string {
  if (error instanceof AuthorizationResponseError || error instanceof ResponseBodyError)
    return `The provider answered ${error.error.slice(0, 100)}`;
  if (!(error instanceof Error)) return "Unknown error";
  return error.cause instanceof Error && "code" in error.cause
    ? `${error.message}: ${error.cause.message}`
    : error.message;
}

type Claims = { sub: string } & Record<string, unknown>;
type ClaimNames = Pick<OidcSettings, "userClaim" | "groupsClaim">;

/** Beyond 200 groups, Entra ID sends a pointer to its Graph API in their place. */
const withholdsGroups = (claims: Claims, { groupsClaim }: ClaimNames): boolean =>
  claims[groupsClaim] === undefined &&
  (claims.hasgroups === true || (isFields(claims._claim_names) && groupsClaim in claims._claim_names));

const isComplete = (claims: Claims, names: ClaimNames): boolean =>
  names.userClaim in claims && (names.groupsClaim in claims || withholdsGroups(claims, names));

/** Undefined without a name that can be trusted: at some providers anyone may enter any address. */
export function personOf(claims: Claims, names: ClaimNames): Person | undefined {
  const name = claims[names.userClaim];
  const isUnverified = names.userClaim === "email" && String(claims.email_verified) === "false";
  if (typeof name !== "string" || !name.trim() || /\p{Cc}/u.test(name) || isUnverified) return undefined;
  return {
    subject: claims.sub,
    name,
    groups: [claims[names.groupsClaim]].flat().filter((group) => typeof group === "string"),
    groupsWithheld: withholdsGroups(claims, names),
  };
}

const ENTRA_ID = /(^|\.)(microsoftonline\.(com|us|cn)|windows\.net|ciamlogin\.com|b2clogin\.com)$/;

/**
 * A provider that follows OpenID Connect Core, section 11, ignores offline_access without prompt=consent, and gives no
 * refresh token. Entra ID gives one anyway, and with the prompt it turns away everyone who may not consent themselves.
 */
export function promptsConsent({ promptConsent, scopes, issuer }: OidcSettings): boolean {
  return promptConsent ?? (scopes.includes("offline_access") && !ENTRA_ID.test(new URL(issuer).hostname));
}

const TIMEOUT_SECONDS = 5;

interface Grant {
  refreshToken?: string;
  /** Apart from the token, which must be kept even if this fails: the provider may have retired the one before. */
  readClaims(): Promise<Claims>;
}

export const newChecks = (returnTo: string): Checks => ({
  state: stateWithReturnUrl(client.randomState(), returnTo),
  nonce: client.randomNonce(),
  verifier: client.randomPKCECodeVerifier(),
});

/** The identity provider. It is discovered on first use, so that Refloat starts while it is down. */
export class IdentityProvider {
  private discovered?: Promise<client.Configuration>;

  constructor(
    private readonly settings: OidcSettings,
    private readonly clientSecret: string | undefined,
    private readonly callbackUrl: string,
  ) {}

  async authorizationUrl({ state, nonce, verifier }: Checks): Promise<string> {
    return client.buildAuthorizationUrl(await this.configuration(), {
      state,
      nonce,
      redirect_uri: this.callbackUrl,
      scope: [...new Set(["openid", ...this.settings.scopes])].join(" "),
      ...(promptsConsent(this.settings) && { prompt: "consent" }),
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
    }).href;
  }

  async redeem(answer: URLSearchParams, { state, nonce, verifier }: Checks): Promise<Grant> {
    const url = new URL(`${this.callbackUrl}?${answer.toString()}`);
    const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier, idTokenExpected: true };
    const tokens = await client.authorizationCodeGrant(await this.configuration(), url, checks);
    return this.grantOf(tokens, tokens.claims()?.sub ?? "");
  }

  async refresh(refreshToken: string, subject: string): Promise<Grant> {
    return this.grantOf(await client.refreshTokenGrant(await this.configuration(), refreshToken), subject);
  }

  private grantOf(tokens: client.TokenEndpointResponse & client.TokenEndpointResponseHelpers, subject: string): Grant {
    const readClaims = async (): Promise<Claims> => {
      const claims = tokens.claims();
      const configuration = await this.configuration();
      if (claims && (isComplete(claims, this.settings) || !configuration.serverMetadata().userinfo_endpoint))
        return claims;
      return { ...(await client.fetchUserInfo(configuration, tokens.access_token, subject)), ...claims };
    };
    return { refreshToken: tokens.refresh_token, readClaims };
  }

  private configuration(): Promise<client.Configuration> {
    const { issuer, clientId } = this.settings;
    // openid-client otherwise leaves it to TLS to vouch for an ID token, and does not verify its signature.
    const execute = [client.enableNonRepudiationChecks];
    if (issuer.startsWith("http:")) execute.push(client.allowInsecureRequests);
    const options = { execute, timeout: TIMEOUT_SECONDS, [client.customFetch]: outgoingFetch as client.CustomFetch };
    return (this.discovered ??= client
      .discovery(new URL(issuer), clientId, this.clientSecret, undefined, options)
      .catch((error: unknown) => {
        this.discovered = undefined;
        throw explainDiscoveryError(error, issuer);
      }));
  }
}
