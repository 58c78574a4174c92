import type { Page } from "@playwright/test";
import { hours } from "@/lib/kube/time";
import { expect, headline, indicator, loseAnswers, open, test } from "./harness/browser-fixtures";
import { freePorts } from "./harness/daemon";
import { startIdentityProvider } from "./harness/identity-provider";
import { backdate, startOauth2Proxy } from "./harness/oauth2-proxy";
import { BINDINGS, people, serveWithConfig, startSso } from "./harness/sso";
import { tokenRequest } from "./harness/tokens";
import { expectUsable } from "./harness/usable";

const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

async function clearFailure(page: Page) {
  await button(page, "Clear failure…").click();
  await page.getByLabel("Reason, for the audit log").fill("It has cleared");
  await button(page, "Clear failure").click();
  await expect(page.getByRole("dialog")).toContainText("Changed the copy of eu-west");
}

test.describe("with OIDC", () => {
  let sso: Awaited<ReturnType<typeof startSso>>;
  test.beforeAll(async () => void (sso = await startSso()));
  test.afterAll(() => sso.stop());

  async function signIn(page: Page, account: string, path: string) {
    await page.goto(sso.url + path);
    await link(page, "Sign in").click();
    await link(page, account).click();
    await expect(link(page, `${account}@example.com`)).toBeVisible();
  }

  test("a person makes a token, confirms the plan that it links to, and revokes it", async ({ page }) => {
    await signIn(page, "oskar", "/whoami");
    await link(page, "API tokens").click();
    await page.getByLabel("Name", { exact: true }).fill("assistant");
    await page.getByLabel("Namespaces").fill("retail, billing");
    await button(page, "Make token").click();
    await expect(page.getByRole("main").getByRole("alert")).toContainText("you are not a viewer of billing in eu-*");
    await expectUsable(page);
    await page.getByLabel("Namespaces").fill("retail");
    await loseAnswers(page, "/api/v1/tokens", 1);
    await button(page, "Make token").dblclick();
    const secret = await page.getByText(/^refloat_/).innerText();
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await button(page, "Copy").click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(secret);
    await expectUsable(page);
    const ask = () => fetch(`${sso.url}/api/v1/clusters`, { headers: { authorization: `Bearer ${secret}` } });
    expect((await ask()).status).toBe(200);

    await open(page, `${sso.url}/plan?managementCluster=eu-west&remedy=pause&object=Cluster/retail/edge-5`);
    await expectUsable(page);
    await button(page, "Read the plan…").click();
    await page.getByLabel("Reason, for the audit log").fill("The assistant proposed it");
    await button(page, "Pause").click();
    await expect(page.getByRole("dialog")).toContainText("Changed the copy of eu-west");

    await open(page, `${sso.url}/tokens`);
    await expect(page.getByRole("main")).toContainText("Last used");
    await expect(page.getByRole("main")).not.toContainText(secret);
    await page.setViewportSize({ width: 360, height: 740 });
    await button(page, "Revoke…").scrollIntoViewIfNeeded();
    const asking = await button(page, "Revoke…").boundingBox();
    await button(page, "Revoke…").dblclick();
    expect(await button(page, "Keep").boundingBox()).toEqual(asking);
    await button(page, "Revoke for good").click();
    await expect(page.getByText("You have no token.")).toBeVisible();
    expect((await ask()).status).toBe(401);
  });

  test("a tenant's maintenance window can be planned as the form opens, and a refusal is in their words", async ({
    page,
  }) => {
    await signIn(page, "oskar", "/maintenance");
    await button(page, "Plan a window…").click();
    await page.getByLabel("Reason, for").fill("Rack move");
    await page.getByLabel("From, in UTC").fill("2999-01-01T00:00");
    await button(page, "Plan it").click();
    await expect(page.getByRole("dialog").getByRole("alert")).toHaveText(
      "Could not plan it. A window must begin within the next 90 days.",
    );
    await page.getByLabel("From, in UTC").fill("2020-01-01T00:00");
    await button(page, "Plan it").dblclick();
    await expect(page.getByRole("listitem").filter({ hasText: "Rack move" })).toHaveText([/in retail of eu-/]);
    await page.getByRole("listitem").filter({ hasText: "Rack move" }).getByRole("button").click();
    await expect(page.getByText("Rack move")).toBeHidden();
  });

  test("a viewer reads a plan and cannot run it, and a second tab notices the sign-out", async ({ page, context }) => {
    await signIn(page, "vera", "/clusters/eu-west/retail/edge-1");
    await button(page, "Clear failure…").click();
    await expect(page.getByRole("dialog")).toContainText("You may read this plan, but not run it.");
    await page.keyboard.press("Escape");

    const other = await context.newPage();
    await other.goto(`${sso.url}/whoami`);
    await button(other, "Sign out").click();
    await expect(headline(other)).toHaveText("You are signed out");
    await expectUsable(other);
    await other.close();

    await expect(indicator(page)).toHaveText("Signed out");
    await expect(page).toHaveTitle(/^\(signed out\)/);
    await expectUsable(page);
    await button(page, "Sign in again").click();
    await link(page, "Sign in").click();
    await link(page, "vera").click();
    await expect(headline(page)).toHaveText("edge-1");
  });

  test("a tab keeps its anchor through the sign-in, and stops when someone else signs in", async ({
    page,
    context,
  }) => {
    await page.goto(`${sso.url}/rules#drain-blocked`);
    await expect(link(page, "Sign in")).toHaveAttribute("href", /drain-blocked/);
    await link(page, "Sign in").click();
    await link(page, "petra").click();
    await expect(indicator(page)).toHaveText("Live");
    await expect(page).toHaveURL(`${sso.url}/rules#drain-blocked`);

    // The provider forgets petra, as if she had signed out there.
    await context.clearCookies({ name: /^_session/ });
    const other = await context.newPage();
    await other.goto(`${sso.url}/auth/start`);
    await link(other, "oskar").click();
    await expect(link(other, "oskar@example.com")).toBeVisible();
    await other.close();
    await expect(indicator(page)).toHaveText("Another user");
    await link(page, "Clusters").click();
    await expect(link(page, "oskar@example.com")).toBeVisible();
    await expect(indicator(page)).toHaveText("Live");

    await context.clearCookies();
    await link(page, "Rollouts").click();
    await expect(headline(page)).toHaveText("Sign in to Refloat");
    await expect(link(page, "oskar@example.com")).toBeHidden();
    await link(page, "Sign in").click();
    await link(page, "oskar").click();
    await expect(page).toHaveURL(`${sso.url}/rollouts`);
  });

  test("a scoped operator sees their namespace and repairs it, and the audit log names them", async ({ page }) => {
    await signIn(page, "oskar", "/clusters");
    await expect(link(page, "edge-1 retail")).toBeVisible();
    await expect(page.getByRole("main")).not.toContainText(/core-1|us-east/);
    await link(page, "edge-1 retail").click();
    await clearFailure(page);
    await open(page, `${sso.url}/activity`);
    await expect(page.getByRole("main")).toContainText("oskar@example.com");

    await link(page, "oskar@example.com").first().click();
    await expect(page.getByRole("row").last().getByRole("cell")).toHaveText([
      "operator",
      "eu-*",
      "retail",
      "retail-team",
    ]);
    await expectUsable(page);
  });

  test("an outsider is told why they see nothing", async ({ page }) => {
    await signIn(page, "otto", "/clusters");
    await expect(page.getByRole("main")).toContainText("You have no access.");
    await expect(page.getByRole("listitem")).toHaveText(["choir"]);
    await expectUsable(page);
  });
});

test("behind oauth2-proxy, an operator repairs, and a day later needs the identity provider to write", async ({
  page,
  context,
}) => {
  // The first run installs the proxy.
  test.setTimeout(600_000);
  const url = `http://127.0.0.1:${(await freePorts(1))[0]}`;
  const provider = await startIdentityProvider(`${url}/oauth2/callback`, people());
  const auth = { proxy: { trustedPeers: ["127.0.0.1"] }, bindings: BINDINGS };
  const refloat = await serveWithConfig({ publicUrl: url, auth }, ["--demo"]);
  const proxy = await startOauth2Proxy({ url, upstream: refloat.url, issuer: provider.issuer, folder: refloat.folder });
  try {
    await page.goto(`${url}/clusters/eu-west/retail/edge-1`);
    await page.getByRole("button", { name: /Sign in/ }).click();
    await link(page, "oskar").click();
    await expect(indicator(page)).toHaveText("Live");
    await clearFailure(page);

    const headers = { "x-forwarded-email": "petra@example.com", "x-forwarded-groups": "platform-team" };
    const ask = async (path: string) => (await page.request.get(`${url}/api/v1/${path}`, { headers })).json();
    expect(await ask("whoami")).toMatchObject({ name: "oskar@example.com", groups: ["retail-team", "choir"] });
    expect((await ask("actions")).actions).toMatchObject([{ actor: "oskar@example.com", result: "written" }]);

    const data = tokenRequest({ managementClusters: ["eu-west"], namespaces: ["retail"] });
    const { secret } = await (await page.request.post(`${url}/api/v1/tokens`, { data })).json();
    const asScript = async (sent) => (await fetch(`${url}/api/v1/whoami`, { headers: sent })).json();
    expect(await asScript({ authorization: `Bearer ${secret}` })).toMatchObject({ signedInBy: "token" });
    expect(await asScript(headers)).toMatchObject({ status: 401 });

    const cookie = (await context.cookies()).find(({ name }) => name === "_oauth2_proxy");
    await context.addCookies([{ ...cookie, value: backdate(cookie, hours(25)) }]);
    await page.reload();
    await expect(page.getByText("You can only read until you sign in again.")).toBeVisible();
    await expectUsable(page);
    const pause = { managementCluster: "eu-west", remedy: "pause", object: "Cluster/retail/edge-2" };
    const plan = async () => (await page.request.post(`${url}/api/v1/plans`, { data: pause })).json();
    expect(await plan()).toMatchObject({ writes: "not-permitted" });

    await link(page, "Sign out and in again").click();
    await page.getByRole("button", { name: /Sign in/ }).click();
    await expect(indicator(page)).toHaveText("Live");
    expect(await plan()).toMatchObject({ writes: "memory" });
  } finally {
    await proxy.kill();
    await Promise.all([refloat.stop(), provider.stop()]);
  }
});
