import { Validator } from "@seriousme/openapi-schema-validator";
import addFormats from "ajv-formats";
import Ajv from "ajv/dist/2020";
import { afterAll, beforeAll, expect, test } from "vitest";
import { OPERATIONS } from "@/server/api/operations";
import { runCli } from "./harness/cli";
import { startRefloat } from "./harness/refloat";

const PATHS = new Set(Object.values(OPERATIONS).map(({ route }) => route.split(" ")[1]));

let refloat, document, validatorOf;
/** Each operation that has given a valid answer other than an error. */
const answered = new Set();

beforeAll(async () => {
  refloat = await startRefloat(["--demo"]);
  document = await (await fetch(`${refloat.url}/api/v1/openapi.json`)).json();
  // Clients must put up with new fields. Here, one that the document does not name is a fault.
  const closed = JSON.parse(JSON.stringify(document), (_, node) =>
    node?.type === "object" && node.properties ? { additionalProperties: false, ...node } : node,
  );
  const ajv = addFormats(new Ajv({ strict: false, allErrors: true })).addSchema(closed, "api");
  validatorOf = ({ schema }) => (schema.$ref ? ajv.getSchema(`api${schema.$ref}`) : ajv.compile(schema));
});
afterAll(() => refloat.stop());

const operations = () =>
  Object.entries(document.paths).flatMap(([path, item]) =>
    Object.keys(item).map((it) => `${it.toUpperCase()} ${path}`),
  );

function expectValid(content, value) {
  const validate = validatorOf(content);
  validate(value);
  expect(validate.errors).toBeNull();
}

/** Fails unless the answer has this status, and the document names that status, the media type and every field. */
async function call(route, input = {}, status = 200, headers = {}) {
  const [method, path] = route.split(" ");
  const operation = document.paths[path][method.toLowerCase()];
  const response = await fetch(`${refloat.url}${path}${method === "GET" ? `?${new URLSearchParams(input)}` : ""}`, {
    method,
    headers: { "content-type": "application/json", ...headers },
    body: method === "GET" ? undefined : JSON.stringify(input),
  });
  expect(response.status, route).toBe(status);
  const type = response.headers.get("content-type").split(";")[0];
  const content = operation.responses[status].content[type];
  expect(content, `${route} as ${type}`).toBeDefined();
  if (status === 200) {
    answered.add(route);
    if (method === "POST") expectValid(operation.requestBody.content["application/json"], input);
    else
      expect((operation.parameters ?? []).map(({ name }) => name)).toEqual(expect.arrayContaining(Object.keys(input)));
  }
  if (type === "text/event-stream") return response.body.cancel();
  const body = type.endsWith("json") ? await response.json() : await response.text();
  expectValid(content, body);
  return body;
}

test("it is valid OpenAPI 3.1, and the command prints the same", async () => {
  const validator = new Validator();
  expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
  expect(validator.version).toBe("3.1");
  expect(JSON.parse((await runCli(["schema", "openapi"])).stdout)).toEqual(document);
  expect(new URL(document.servers[0].url, "https://example.com/under/api/v1/openapi.json").pathname).toBe("/under/");
});

test("it has every public route and method, and no other", async () => {
  const served = [];
  for (const path of [...PATHS].filter((path) => !path.startsWith("/api/internal/"))) {
    const { headers } = await fetch(refloat.url + path, { method: "PUT" });
    served.push(
      ...headers
        .get("allow")
        .split(", ")
        .map((method) => `${method} ${path}`),
    );
  }
  expect(operations().sort()).toEqual(served.sort());
});

test("what the demo answers is as documented", async () => {
  const { findings } = await call("GET /api/v1/findings");
  await call("GET /api/v1/clusters", { limit: 40, sort: "name" });

  const finding = findings.find(({ rule }) => rule === "stale-failure");
  const expiresAt = new Date(Date.now() + 3_600_000).toISOString();
  const silence = await call("POST /api/v1/silences", { findingId: finding.id, reason: "Known", expiresAt });
  await call("POST /api/v1/silences", { findingId: finding.id, reason: "Again", expiresAt }, 409);
  await call("GET /api/v1/findings", { rule: finding.rule });
  await call("GET /api/v1/silences");
  await call("POST /api/v1/silences/lift", { id: silence.id });

  const drains = findings.filter(({ rule, clusters }) => rule === "drain-blocked" && clusters[0].startsWith("ci/"));
  const group = drains.map(({ id }) => ({ findingId: id }));
  await call("POST /api/v1/silences/group", { findings: group, reason: "Known", expiresAt });
  const window = await call("POST /api/v1/maintenance-windows", {
    labelSelector: "env=dev",
    endsAt: expiresAt,
    reason: "Rack move",
  });
  await call("GET /api/v1/findings", { labelSelector: "env=dev" });
  await call("GET /api/v1/maintenance-windows");
  await call("POST /api/v1/maintenance-windows/end", { id: window.id });
  const drain = findings.find(({ rule, clusters }) => rule === "drain-blocked" && clusters[0] === "billing/orchard");
  const orchard = { managementCluster: drain.managementCluster, namespace: "billing", name: "orchard" };
  const { workload } = await call("GET /api/v1/findings/workload", { ...orchard, finding: drain.id });
  expect(workload.evidence[0].object).toBe("Pod/billing/ledger-db-0");
  await call("GET /api/v1/search", { text: "core-1" });
  const plans = [];
  for (const { remedies } of drains) plans.push({ planId: (await call("POST /api/v1/plans", remedies[0])).id });
  await call("POST /api/v1/actions/group", { plans, reason: "The same Pod" }, 422);
  await call("POST /api/v1/actions/group", { plans, reason: "The same Pod", confirm: "skip-drain 2" });
  await call("POST /api/v1/actions/group/stop", { id: plans[0].planId });

  const { managementCluster } = finding;
  const [namespace, name] = finding.clusters[0].split("/");
  await call("GET /api/v1/controller-log", { managementCluster, namespace, name, finding: finding.id });
  await call("GET /api/v1/crash-log", { managementCluster, finding: finding.id });
  await call("GET /api/v1/moves/readiness", { managementCluster: "eu-west", namespace: "platform", target: "us-east" });

  await call("GET /api/v1/upgrades/readiness", { to: "v1.34.3", verdict: "blocked" });
  await call("GET /api/v1/clusters/progress", { cluster: "billing/orchard" });

  for (const offer of findings.flatMap(({ remedies }) => remedies)) await call("POST /api/v1/plans", offer);
  const { id: planId } = await call("POST /api/v1/plans", finding.remedies[0]);
  expect(await call("POST /api/v1/actions", { planId }, 422)).toHaveProperty("action.result", "refused");
  await call("POST /api/v1/actions", { planId, reason: "It has recovered" });
  await call("POST /api/v1/actions", { planId, reason: "Twice" }, 409);
  await call("GET /api/v1/timeline", { managementCluster, namespace, name });
  await expect.poll(async () => (await call("GET /api/v1/incidents", { state: "open" })).total).toBeGreaterThan(0);
  for (const { id } of (await call("GET /api/v1/incidents")).incidents) {
    await call("POST /api/v1/incidents/updates", { ids: [id], type: "take" });
    await call("GET /api/v1/incidents/record", { id });
    await call("GET /api/v1/incidents/export", { id });
  }
  await call("GET /api/v1/report", { groupBy: "team" });
  await call("GET /api/v1/findings");
  for (const line of (await call("GET /api/v1/actions/export")).trim().split("\n"))
    expectValid({ schema: { $ref: "#/components/schemas/Action" } }, JSON.parse(line));

  await call("GET /api/v1/plans/preview", finding.remedies[0]);
  await call("GET /api/v1/tokens", {}, 404);

  // The rest take no input. Signing in, tokens and MCP have tests of their own.
  for (const route of operations())
    if (!answered.has(route) && !/tokens|mcp/.test(route)) await call(route, {}, / \/auth\//.test(route) ? 404 : 200);
});

test.each([
  ["GET /api/v1/findings", { severity: "dire" }, 400],
  ["GET /api/v1/clusters", { labelSelector: "team in web" }, 400],
  ["GET /api/v1/timeline", {}, 400],
  ["GET /api/v1/moves/readiness", { managementCluster: "eu-west", namespace: "absent" }, 404],
  ["POST /api/v1/plans", { remedy: "pause" }, 400],
  ["POST /api/v1/plans", { managementCluster: "eu-west", remedy: "pause", object: "Cluster/no/such" }, 404],
  ["POST /api/v1/plans", { object: "x".repeat(2 ** 21) }, 413],
  ["POST /api/v1/plans", {}, 415, { "content-type": "text/plain" }],
  ["POST /api/v1/actions", { planId: "none" }, 403, { origin: "https://example.com" }],
  ["POST /api/v1/actions", { planId: "none" }, 404],
])("a refusal of %s is as documented (%#)", async (route, input, status, headers = {}) => {
  expect(await call(route, input, status, headers)).toMatchObject({ status });
});
