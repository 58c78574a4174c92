import * as client from "openid-client";
import type { Checks } from "@/server/store/sign-ins";
import type { OidcSettings } from "../settings";
import { isComplete, type Claims } from "./claims";
import { promptsConsent } from "./consent";
import { explainDiscoveryError } from "./failure";
import { stateWithReturnUrl } from "./return-url";

const TIMEOUT_SECONDS = 5;

// Taken before Next patches the global one to cache and share its answers.
const plainFetch = globalThis.fetch as client.CustomFetch;

export interface Grant {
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
    const options = { execute, timeout: TIMEOUT_SECONDS, [client.customFetch]: plainFetch };
    return (this.discovered ??= client
      .discovery(new URL(issuer), clientId, this.clientSecret, undefined, options)
      .catch((error: unknown) => {
        this.discovered = undefined;
        throw explainDiscoveryError(error, issuer);
      }));
  }
}
