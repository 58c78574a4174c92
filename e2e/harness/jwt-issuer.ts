// Signs JWTs as a CI service does, and publishes its keys on loopback.
import { createPublicKey, type KeyObject } from "node:crypto";
import { createServer } from "node:http";
import { SignJWT, type JWTPayload } from "jose";
import { listen } from "@/server/api/http/listen";
import { newSigningKey } from "./identity-provider";

export async function startJwtIssuer() {
  const key = newSigningKey();
  const server = createServer((request, response) => {
    const keys = [{ ...createPublicKey(key).export({ format: "jwk" }), kid: "only" }];
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify(request.url === "/keys" ? { keys } : { issuer, jwks_uri: `${issuer}/keys` }));
  });
  const issuer = `http://127.0.0.1:${await listen(server, "127.0.0.1", 0)}`;
  return {
    issuer,
    sign: (claims: JWTPayload, withKey: KeyObject = key) =>
      new SignJWT({ iss: issuer, exp: Math.floor(Date.now() / 1000) + 600, ...claims })
        .setProtectedHeader({ alg: "RS256", kid: "only" })
        .sign(withKey),
    stop: () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}
