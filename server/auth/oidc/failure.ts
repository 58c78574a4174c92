import { AuthorizationResponseError, ClientError, ResponseBodyError } from "openid-client";
import type { SignInFailure } from "@/lib/api/identity";

const PASSING_ERRORS = ["temporarily_unavailable", "server_error"];
const NO_ANSWER = ["OAUTH_TIMEOUT", "OAUTH_RESPONSE_IS_NOT_CONFORM", "OAUTH_RESPONSE_IS_NOT_JSON"];

/** Not only `invalid_grant`: providers differ in what they call a revoked one. */
export const isRefusal = (error: unknown): boolean =>
  error instanceof ResponseBodyError && [400, 403].includes(error.status) && !PASSING_ERRORS.includes(error.error);

export function failureOf(error: unknown): SignInFailure {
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
