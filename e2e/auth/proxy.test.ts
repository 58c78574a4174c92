import { expect, onTestFinished, test } from "vitest";
import { BINDINGS, serveWithConfig } from "../harness/sso";
import { rawGet } from "../harness/visitor";

const PETRA = { "x-forwarded-email": "petra@example.com", "x-forwarded-groups": "choir,platform-team" };

async function serve(trustedPeers) {
  const auth = { proxy: { trustedPeers }, bindings: BINDINGS };
  const refloat = await serveWithConfig({ publicUrl: "https://refloat.example.com", auth }, ["--demo"]);
  onTestFinished(() => refloat.stop());
  return (headers) => rawGet(refloat.port, "/api/v1/clusters", { host: "refloat.example.com", ...headers });
}

test("identity headers count from a trusted peer, with 500 groups too, and never with two names", async () => {
  const ask = await serve(["127.0.0.0/8"]);
  const groups = [...Array.from({ length: 499 }, () => crypto.randomUUID()), "retail-team"].join();
  expect((await ask(PETRA)).status).toBe(200);
  expect(JSON.parse((await ask({ ...PETRA, "x-forwarded-groups": groups })).body).total).toBe(6);
  expect((await ask({})).status).toBe(401);
  expect((await ask({ ...PETRA, "x-forwarded-email": ["petra@example.com", "otto@example.com"] })).status).toBe(401);
});

test("they do not count from another peer, whatever address it claims", async () => {
  const ask = await serve(["127.0.0.2"]);
  for (const claim of ["x-forwarded-for", "x-real-ip", "x-refloat-peer"])
    expect((await ask({ ...PETRA, [claim]: "127.0.0.2" })).status).toBe(401);
});
