import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "@/server/api/http/listen";
import { describeFailure, failureOf, IdentityProvider, newChecks } from "./provider";

test.each([
  [200, "application/json", "issuer", "but the provider calls itself https://id.example.com"],
  [200, "text/html", "issuer", "which has no discovery document (HTTP 200)"],
  [404, "text/html", "issuer", "which has no discovery document (HTTP 404)"],
  [503, "text/html", "unreachable", "unexpected HTTP response status code"],
])("discovery that answers %d with %s fails as %j", async (status, type, failure, logged) => {
  const body = type === "text/html" ? "<p>Hello" : JSON.stringify({ issuer: "https://id.example.com" });
  const server = createServer((_, response) => response.writeHead(status, { "content-type": type }).end(body));
  onTestFinished(() => server.close().closeAllConnections());
  const issuer = `http://127.0.0.1:${await listen(server, "127.0.0.1", 0)}`;
  const provider = new IdentityProvider({ issuer, clientId: "refloat" }, undefined, `${issuer}/callback`);
  const error = await provider.authorizationUrl(newChecks(issuer)).catch((error) => error);
  expect([failureOf(error), describeFailure(error)]).toEqual([failure, expect.stringContaining(logged)]);
});
