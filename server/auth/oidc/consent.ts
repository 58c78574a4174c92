import type { OidcSettings } from "../settings";

const ENTRA_ID = /(^|\.)(microsoftonline\.(com|us|cn)|windows\.net|ciamlogin\.com|b2clogin\.com)$/;

/**
 * A provider that follows OpenID Connect Core, section 11, ignores offline_access without prompt=consent, and gives no
 * refresh token. Entra ID gives one anyway, and with the prompt it turns away everyone who may not consent themselves.
 */
export function promptsConsent({ promptConsent, scopes, issuer }: OidcSettings): boolean {
  return promptConsent ?? (scopes.includes("offline_access") && !ENTRA_ID.test(new URL(issuer).hostname));
}
