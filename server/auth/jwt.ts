import { readFile } from "node:fs/promises";
import {
  createLocalJWKSet,
  createRemoteJWKSet,
  customFetch,
  decodeJwt,
  errors,
  jwtVerify,
  type JSONWebKeySet,
  type JWTPayload,
  type JWTVerifyGetKey,
} from "jose";
import * as client from "openid-client";
import type { Logger } from "pino";
import { refusal } from "@/lib/api/problem";
import { matchesWildcard } from "@/lib/kube/selector";
import { timestamp } from "@/lib/kube/time";
import { decodeText } from "@/server/sources/decode-text";
import { outgoingFetch } from "@/server/sources/network/request";
import type { Caller } from "./caller";
import { Scope } from "./scope/scope";
import { isProtected, type JwtBinding } from "./settings";

const TIMEOUT_SECONDS = 5;

/** jose keeps the keys for ten minutes, and asks sooner when it meets a new one. */
const keysAt = (url: string) => createRemoteJWKSet(new URL(url), { [customFetch]: outgoingFetch });

async function discoverKeys({ issuer, audience }: JwtBinding): Promise<JWTVerifyGetKey> {
  const execute = issuer.startsWith("http:") ? [client.allowInsecureRequests] : [];
  const options = { execute, timeout: TIMEOUT_SECONDS, [client.customFetch]: outgoingFetch as client.CustomFetch };
  const discovered = await client.discovery(new URL(issuer), audience, undefined, undefined, options);
  const { jwks_uri: url = "" } = discovered.serverMetadata();
  if (!isProtected(url)) throw new Error("its discovery document names no https jwks_uri");
  return keysAt(url);
}

const readKeyFile = async (file: string): Promise<JWTVerifyGetKey> =>
  createLocalJWKSet(JSON.parse(decodeText(await readFile(file))) as JSONWebKeySet);

/** An issuer is asked on first use, so that Refloat starts while it is down. A file is read each time, as it may rotate. */
function signingKeysOf(binding: JwtBinding): JWTVerifyGetKey {
  const { jwksUrl, jwksFile } = binding;
  if (jwksUrl) return keysAt(jwksUrl);
  if (jwksFile) return async (header, token) => (await readKeyFile(jwksFile))(header, token);
  let discovered: Promise<JWTVerifyGetKey> | undefined;
  return async (header, token) => {
    discovered ??= discoverKeys(binding).catch((error: unknown) => {
      discovered = undefined;
      throw error;
    });
    return (await discovered)(header, token);
  };
}

const CLOCK_TOLERANCE_SECONDS = 30;

type VerifyJwt = (jwt: string) => Promise<Caller>;

const notValid = (why: string): Error => refusal(401, "Token not valid", `The JWT is refused: ${why}.`);

/** The claims choose the bindings, whose keys must then vouch for the JWT. */
function unverifiedClaims(jwt: string): JWTPayload {
  try {
    return decodeJwt(jwt);
  } catch {
    throw refusal(401, "Token not valid", "The bearer token is neither an API token nor a JWT.");
  }
}

const isAboutKeySet = (error: unknown): boolean =>
  !(error instanceof errors.JOSEError) ||
  [errors.JWKSTimeout.code, errors.JWKSInvalid.code, errors.JOSEError.code].includes(error.code);

async function verify(jwt: string, binding: JwtBinding, keys: JWTVerifyGetKey, log: Logger) {
  const { name, issuer, audience } = binding;
  try {
    const options = { issuer, audience, requiredClaims: ["exp", "sub"], clockTolerance: CLOCK_TOLERANCE_SECONDS };
    await jwtVerify(jwt, keys, options);
  } catch (error) {
    if (error instanceof errors.JWTExpired) throw refusal(401, "Token expired", "The JWT has expired.");
    if (!isAboutKeySet(error)) throw notValid((error as Error).message);
    log.warn({ binding: name, cause: (error as Error).message }, "The keys of a JWT's issuer could not be read");
    throw refusal(
      503,
      "Issuer unavailable",
      "The keys of the JWT's issuer cannot be read. Refloat's log has the cause.",
    );
  }
}

const admits = ({ subjects, claims }: JwtBinding, payload: JWTPayload): boolean =>
  typeof payload.sub === "string" &&
  !/\p{Cc}/u.test(payload.sub) &&
  subjects.some((pattern) => matchesWildcard(pattern, payload.sub ?? "")) &&
  Object.entries(claims).every(([claim, value]) => payload[claim] === value);

function callerOfJwt({ sub, exp = 0 }: JWTPayload, first: JwtBinding, all: JwtBinding[]): Caller {
  const rights = all.map(({ name, role, managementClusters, namespaces }) => ({
    role,
    managementClusters,
    namespaces,
    through: [name],
  }));
  const name = `${sub} (JWT ${first.name})`;
  const expiresAt = exp < 1e11 ? timestamp(exp * 1000) : undefined;
  return {
    name,
    user: `jwt:${first.name}:${sub}`,
    boundGroups: [],
    scope: new Scope(rights),
    profile: { name, signedInBy: "jwt", groups: [], groupsWithheld: false, rights, expiresAt },
  };
}

/** Rejects if a file of keys cannot be read. The rights of all bindings that admit a JWT add up. */
export async function jwtVerifier(bindings: readonly JwtBinding[], log: Logger): Promise<VerifyJwt> {
  for (const [index, { jwksFile }] of bindings.entries()) {
    if (!jwksFile) continue;
    await readKeyFile(jwksFile).catch((cause: unknown) => {
      throw new Error(`auth.jwt[${index}].jwksFile: ${jwksFile} is no readable JSON Web Key Set`, { cause });
    });
  }
  const issuers = bindings.map((binding) => ({ binding, keys: signingKeysOf(binding) }));

  return async (jwt) => {
    const claims = unverifiedClaims(jwt);
    const meant = issuers.filter(
      ({ binding }) => binding.issuer === claims.iss && [claims.aud].flat().includes(binding.audience),
    );
    if (meant.length === 0) throw notValid("auth.jwt binds no JWT of its issuer and audience");
    const admitting = meant.filter(({ binding }) => admits(binding, claims));
    const [first] = admitting;
    if (!first) throw notValid("its subject or another claim is not one that auth.jwt binds");
    for (const { binding, keys } of admitting) await verify(jwt, binding, keys, log);
    return callerOfJwt(
      claims,
      first.binding,
      admitting.map(({ binding }) => binding),
    );
  };
}
