import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { BIN } from "./harness/cli";
import { startSso } from "./harness/sso";
import { makeToken } from "./harness/tokens";
import { Visitor } from "./harness/visitor";

let sso, petra, operator;
beforeAll(async () => {
  sso = await startSso();
  petra = await new Visitor(sso.url).signIn("petra");
  operator = await makeToken(petra, { role: "operator" });
});
afterAll(() => sso.stop());

const overHttp = ({ secret }) =>
  new StreamableHTTPClientTransport(new URL(`${sso.url}/mcp`), {
    requestInit: { headers: { authorization: `Bearer ${secret}` } },
  });
const overStdio = (args, env = {}) =>
  new StdioClientTransport({ command: process.execPath, args: [BIN, "mcp", ...args], env });

async function connect(transport, mode = "auto") {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const called = new Set();
  const attempt = (name, input = {}) => client.callTool({ name, arguments: input });
  async function call(name, input) {
    const { isError, content, structuredContent } = await attempt(name, input);
    expect(isError, content[0].text).toBeFalsy();
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    expect(Object.keys(structuredContent)).toEqual(["notice", "untrustedData"]);
    called.add(name);
    return structuredContent.untrustedData;
  }
  return { client, called, attempt, call };
}

test.each([
  ["standard I/O", () => connect(overStdio(["--demo"]))],
  [
    "standard I/O, asking a server",
    () => connect(overStdio(["--server", sso.url], { REFLOAT_TOKEN: operator.secret }), "legacy"),
  ],
  ["HTTP", () => connect(overHttp(operator))],
  ["HTTP, in the protocol of 2025", () => connect(overHttp(operator), "legacy")],
])("over %s, the SDK's client calls every tool, and nothing is written", async (_, open) => {
  const audited = (await petra.json("/api/v1/actions")).total;
  const { client, called, call } = await open();
  expect(await call("list_findings")).toMatchObject({ findings: { length: 10 }, nextCursor: "10" });
  const { clusters, findings } = await call("get_cluster", { namespace: "billing", name: "orchard" });
  expect([clusters[0].state, findings[0].rule]).toEqual(["stuck", "drain-blocked"]);
  const { incidents } = await call("list_incidents", { cluster: "media/glacier", state: "closed" });
  expect(await call("get_incident", { id: incidents[0].id })).toMatchObject({ assignee: "demo-on-call" });
  expect((await call("list_changes", { cluster: "media/glacier" })).changes[0].manager).toBe("argocd-controller");
  expect(await call("get_upgrade_readiness", { to: "v1.34.3", cluster: "billing/orchard" })).toMatchObject({
    verdicts: { blocked: 1 },
  });
  expect(await call("get_move_readiness", { managementCluster: "eu-west", namespace: "platform" })).toMatchObject({
    ready: false,
  });

  const plan = await call("plan_remedy", findings[0].remedies[0]);
  expect(plan).toMatchObject({
    allowed: true,
    confirmUrl: expect.stringMatching(/^http:\/\/127.*\/plan\?.*remedy=skip-drain/),
  });
  expect([plan.id, JSON.stringify(plan).includes("kubectl")]).toEqual([undefined, false]);
  const refused = await call("plan_remedy", { remedy: "clear-failure", object: "Cluster/billing/ledger" });
  expect([refused.allowed, refused.confirmUrl]).toEqual([false, undefined]);

  const { tools } = await client.listTools();
  expect(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]).sort()).toEqual(
    [...called].sort().map((name) => [name, true]),
  );
  expect((await petra.json("/api/v1/actions")).total).toBe(audited);
});

test("a token's tools see only its scope, refuse a misspelt filter, and end with its revocation", async () => {
  const token = await makeToken(petra, { namespaces: ["games"] });
  const { call, attempt } = await connect(overHttp(token));
  const seen = [
    await call("list_findings"),
    await call("list_incidents"),
    await call("list_changes"),
    await call("get_upgrade_readiness", { to: "v1.34.3" }),
  ];
  expect(JSON.stringify(seen)).toContain("games/ember");
  expect(JSON.stringify(seen)).not.toMatch(/orchard|glacier|capo-/);
  for (const [name, input] of [
    ["get_cluster", { namespace: "billing", name: "orchard" }],
    ["plan_remedy", { remedy: "pause", object: "Cluster/billing/orchard" }],
    ["list_findings", { namespaec: "games" }],
    ["list_findings", { limit: 1000 }],
  ])
    expect(await attempt(name, input), name).toMatchObject({ isError: true });
  await petra.json("/api/v1/tokens/revoke", { id: token.id });
  await expect(attempt("list_findings")).rejects.toThrow();
});
