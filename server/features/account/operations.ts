import { z } from "zod";
import { newToken, revokeRequest, token, tokenRequest, tokensResult, whoAmI as identity } from "@/lib/api/identity";
import { refusal } from "@/lib/api/problem";
import type { Authenticator, NextStop, SignInFlow, Visit } from "@/server/auth/authenticator";
import { defineOperation } from "@/server/features/operation";
import { issueToken, readTokens, removeToken } from "./tokens";

const NO_OIDC = { 404: "This Refloat does not sign people in itself" };
const NO_TOKENS = { 404: "This Refloat has no sign-in, or has tokens turned off" };

interface SignInCall {
  authenticator: Authenticator;
  visit: Visit;
  request: Request;
}

function flowOf({ authenticator: { flow } }: SignInCall): SignInFlow {
  if (!flow) throw refusal(404, "Not found", "This Refloat does not sign people in itself.");
  return flow;
}

const redirectTo = ({ location, cookies }: NextStop): Response =>
  new Response(null, {
    status: 303,
    headers: [
      ["location", location],
      ["cache-control", "no-store"],
      ...cookies.map((cookie): [string, string] => ["set-cookie", cookie]),
    ],
  });

/** A browser cannot read a refusal, so a parameter that is not valid counts as absent. */
const lenientText = z.string().optional().catch(undefined);

export const whoAmI = defineOperation({
  route: "GET /api/v1/whoami",
  summary: "The caller's name, groups and rights",
  result: identity,
  access: "signed-in",
  run: ({ caller }) => caller.profile,
});

export const startSignIn = defineOperation({
  route: "GET /auth/start",
  summary: "Begin a browser's sign-in",
  access: "anyone",
  query: z.object({ returnTo: lenientText.describe("The page to come back to") }),
  empty: { 303: "To the identity provider" },
  refusals: NO_OIDC,
  run: async (call: SignInCall, { returnTo = null }) => redirectTo(await flowOf(call).start(call.visit, returnTo)),
});

export const finishSignIn = defineOperation({
  route: "GET /auth/callback",
  summary: "Where the identity provider sends the browser back",
  access: "anyone",
  query: z.object({ code: lenientText, state: lenientText }),
  empty: { 303: "To the page that was asked for, or back to the sign-in page" },
  refusals: NO_OIDC,
  run: async (call: SignInCall) =>
    redirectTo(await flowOf(call).finish(call.visit, new URL(call.request.url).searchParams)),
});

export const signOut = defineOperation({
  route: "POST /auth/sign-out",
  summary: "End the session",
  access: "anyone",
  empty: { 303: "To the sign-in page" },
  refusals: NO_OIDC,
  run: async (call: SignInCall) => redirectTo(await flowOf(call).signOut(call.visit)),
});

export const listTokens = defineOperation({
  route: "GET /api/v1/tokens",
  summary: "API tokens",
  result: tokensResult,
  refusals: NO_TOKENS,
  run: readTokens,
});

export const createToken = defineOperation({
  route: "POST /api/v1/tokens",
  summary: "Make an API token, with no more rights than the caller has",
  body: tokenRequest,
  result: newToken,
  refusals: { ...NO_TOKENS, 409: "The name is taken, or the caller has too many tokens" },
  run: issueToken,
});

export const revokeToken = defineOperation({
  route: "POST /api/v1/tokens/revoke",
  summary: "Revoke an API token",
  body: revokeRequest,
  result: token,
  refusals: { 404: "The caller has no such token" },
  run: removeToken,
});
