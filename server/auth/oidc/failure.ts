import { AuthorizationResponseError, ClientError, ResponseBodyError } from "openid-client";
import type { SignInFailure } from "@/lib/api/identity";
import { textAt } from "@/lib/kube/fields";

const PASSING_ERRORS = ["temporarily_unavailable", "server_error"];
const NO_ANSWER = ["OAUTH_TIMEOUT", "OAUTH_RESPONSE_IS_NOT_CONFORM", "OAUTH_RESPONSE_IS_NOT_JSON"];

/** Not only `invalid_grant`: providers differ in what they call a revoked one. */
export const isRefusal = (error: unknown): boolean =>
  error instanceof ResponseBodyError && [400, 403].includes(error.status) && !PASSING_ERRORS.includes(error.error);

/** Something answers at the configured issuer, but is not that issuer. Trying again will not help. */
class IssuerError extends Error {}

export function explainDiscoveryError(error: unknown, issuer: string): unknown {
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

/** For the log, which must never get the error itself: its causes hold the tokens. */
export function describeFailure(error: unknown): string {
  if (error instanceof AuthorizationResponseError || error instanceof ResponseBodyError)
    return `The provider answered ${error.error.slice(0, 100)}`;
  if (!(error instanceof Error)) return "Unknown error";
  return error.cause instanceof Error && "code" in error.cause
    ? `${error.message}: ${error.cause.message}`
    : error.message;
}
