import { writeFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { statusSummary } from "@/lib/api/status";
import { buildCluster } from "@/lib/demo/cluster";
import { label } from "@/lib/demo/draft";
import { blockDrain } from "@/lib/demo/incidents/deletion";
import { breakNode } from "@/lib/demo/incidents/nodes";
import { hours } from "@/lib/kube/time";
import { startApiServer } from "./harness/api-server";
import { expect, headline, test } from "./harness/browser-fixtures";
import { freePorts } from "./harness/daemon";

const DOCUMENTS = ["/status", "/status/summary.json", "/status/feed.atom", "/status/badge.svg"];

function configFile(settings: object) {
  const path = test.info().outputPath("refloat.yaml");
  writeFileSync(path, JSON.stringify(settings));
  return ["--config", path];
}

test.describe("without JavaScript", () => {
  test.use({ javaScriptEnabled: false });

  test("the demo's page has a verdict, history and incidents, and is styled under the console's policy", async ({
    page,
  }) => {
    const response = await page.goto("/status");
    expect(response.headers()).toMatchObject({ refresh: "30", "cache-control": "public, max-age=15" });
    await expect(headline(page)).toContainText("Some clusters are degraded");
    const component = (name) => page.getByRole("listitem").filter({ has: page.getByRole("heading", { name }) });
    // Its one fault is a blocked drain.
    await expect(component("Billing")).toContainText("Operational");
    await expect(component("Games")).toContainText("Unknown");
    await expect(component("Platform").getByRole("img")).toHaveAccessibleName(/Outage: \d days?\. No data: 2 days/);
    await expect(component("Platform").getByRole("img")).toHaveCSS("display", "flex");
    await expect(page.getByText("Games had an outage for 41 min. It has recovered.")).toBeVisible();
  });
});

for (const [name, screen] of Object.entries({
  dark: { colorScheme: "dark" },
  phone: { viewport: { width: 360, height: 740 } },
})) {
  test.describe(name, () => {
    test.use(screen);

    test("it passes axe and fits the screen", async ({ page }) => {
      await page.goto("/status");
      expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
    });
  });
}

test("the feed and the badge are XML, in which a component's name stays text", async ({ page, serve, request }) => {
  const name = "<b>R&D</b> ]]>";
  const { url } = await serve([
    "--demo",
    ...configFile({ status: { components: [{ name, selector: { matchLabels: { team: "platform" } } }] } }),
  ]);
  const read = async (path, selector) =>
    page.evaluate(
      ([xml, selector]) =>
        new DOMParser().parseFromString(xml, "application/xml").querySelector(`parsererror, ${selector}`)?.textContent,
      [await (await request.get(url + path)).text(), selector],
    );
  await expect.poll(() => read("/status/feed.atom", "entry > title"), { timeout: 20_000 }).toBe(`${name} is degraded.`);
  expect(await read("/status/badge.svg", "title")).toBe("clusters: degraded");
  await page.goto(`${url}/status`);
  await expect(page.getByRole("heading", { level: 3 })).toHaveText(name);
});

test("a port of its own serves nothing else, and answers a cache's question", async ({ serve, request }) => {
  const [port] = await freePorts(1);
  const { url } = await serve(["--demo", ...configFile({ status: { port } })]);
  const statusOf = async (path, options) => (await request.fetch(`http://127.0.0.1:${port}${path}`, options)).status();
  for (const path of DOCUMENTS) expect(await statusOf(path, { headers: { host: "status.example.com" } })).toBe(200);
  for (const path of ["/api/v1/findings", "/clusters", "/readyz", "/status/..%2Fapi/v1/findings"])
    expect(await statusOf(path)).toBe(404);
  for (const origin of [url, `http://127.0.0.1:${port}`])
    expect((await request.get(`${origin}/status/`)).url()).toBe(`${origin}/status`);
  const proxied = { headers: { host: "status.example.com", "x-forwarded-proto": "https" } };
  const feedAt = async (origin, options) => (await request.get(`${origin}/status/feed.atom`, options)).text();
  expect(await feedAt(`http://127.0.0.1:${port}`, proxied)).toContain(
    '<link href="https://status.example.com/status"/>',
  );
  expect(await feedAt(url)).toContain(`<link href="${url}/status"/>`);
  expect(await statusOf("/status", { method: "POST" })).toBe(405);
  const { etag } = (await request.get(`http://127.0.0.1:${port}/status/badge.svg`)).headers();
  expect(await statusOf("/status/badge.svg", { headers: { "if-none-match": etag } })).toBe(304);
});

test("with sign-in it is private unless made public, and no port serves it otherwise", async ({ serve, request }) => {
  const auth = {
    proxy: { trustedPeers: ["127.0.0.1"] },
    bindings: [{ groups: ["ops"], role: "viewer", managementClusters: ["*"], namespaces: ["*"] }],
  };
  const start = async (more, ...flags) => {
    const [port] = await freePorts(1);
    return serve(
      ["--demo", ...flags, ...configFile({ publicUrl: `http://127.0.0.1:${port}`, auth: { ...auth, ...more } })],
      { port },
    );
  };
  const [closed, opened] = [await start({}), await start({ public: ["status"] })];
  for (const path of DOCUMENTS) {
    expect([(await request.get(closed.url + path)).status(), (await request.get(opened.url + path)).status()]).toEqual([
      401, 200,
    ]);
  }
  const signedIn = await request.get(`${closed.url}/status`, {
    headers: { "x-forwarded-email": "sam@example.com" },
  });
  expect([signedIn.status(), signedIn.headers()["cache-control"]]).toEqual([200, "private, max-age=15"]);
  expect((await request.get(`${opened.url}/api/v1/findings`)).status()).toBe(401);
  await expect(start({}, "--status-only")).rejects.toThrow("auth.public must list it");
});

test("status-only follows a real API server, names nothing in it, and has no console", async ({ serve, request }) => {
  test.slow();
  const server = await startApiServer("marker-site");
  try {
    const draft = buildCluster({ name: "marker-name", namespace: "marker-space", now: Date.now() });
    label(draft.cluster, "env", "prod");
    blockDrain(draft, draft.worker(), hours(5), "marker-space/marker-db");
    await server.installCrds("v1beta2");
    await server.load(draft.objects);
    const status = { components: [{ name: "Production", selector: { matchLabels: { env: "prod" } } }] };
    const { url } = await serve(["--status-only", "--kubeconfig", server.kubeconfig, ...configFile({ status })]);
    const summary = async () => statusSummary.parse(await (await request.get(`${url}/status/summary.json`)).json());
    const becomes = (expected) => expect.poll(summary, { timeout: 30_000 }).toMatchObject(expected);
    await becomes({ state: "operational", incidents: [] });

    breakNode(draft, draft.member(), 0, "marker-message");
    await server.patchStatus(draft.member().machine, draft.member().machine.status);
    await becomes({ state: "degraded", incidents: [{ text: "Production is degraded." }] });
    await server.kill();
    await becomes({ state: "unknown", incidents: [{ resolved: false }] });

    for (const path of DOCUMENTS)
      expect((await (await request.get(url + path)).text()).replaceAll(url, "")).not.toMatch(/marker|127\.0\.0\.1/);
    expect((await request.get(`${url}/api/v1/findings`)).status()).toBe(404);
  } finally {
    await server.stop();
  }
});
