import { expect, headline, open, test } from "./harness/browser-fixtures";
import { expectUsable } from "./harness/usable";

const DRAIN = "A drain does not finish";

test("a label leads from a cluster to its team's, and a wrong selector says so", async ({ page }) => {
  await open(page, "/clusters/eu-north/billing/ledger");
  const about = page.getByRole("region", { name: "About this cluster" });
  await expect(about).toContainText("ledger.billing.eu-north.example.com:6443");
  await expect(about.getByRole("link", { name: "Argo CD" })).toHaveAttribute(
    "href",
    "https://argocd.example.com/applications/billing-ledger",
  );
  await about.getByRole("link", { name: "team=billing" }).click();
  await expect(page.getByRole("cell", { name: "billing", exact: true })).toHaveCount(3);
  await page.getByLabel("Label env").selectOption("env=dev");
  await expect(page.getByText("No cluster matches.")).toBeVisible();
  await expect(page.getByLabel("Label selector")).toHaveValue("team=billing,env=dev");

  await open(page, "/clusters?labelSelector=team+in+web");
  await expect(page.getByText('The selector is not applied. "team in web" is no label selector')).toBeVisible();
});

test("search opens a Machine by its address, and an object that no cluster lists", async ({ page }) => {
  await open(page, "/clusters/us-east/payments/harbor?tab=machines");
  const row = page.getByRole("row").last();
  const [name, address] = [await row.getByRole("link").innerText(), await row.getByRole("cell").nth(4).innerText()];

  await open(page, "/rollouts");
  const search = page.getByRole("combobox", { name: "Find a cluster" });
  await search.fill(address);
  await search.press("Enter");
  await expect(page.getByRole("region", { name: `Machine/payments/${name}` })).toBeInViewport();

  await search.fill("deployment capo-controller-manager");
  await page
    .getByRole("listbox")
    .getByRole("option", { name: /capo-controller-manager.*us-east/ })
    .first()
    .click();
  await expect(headline(page)).toHaveText("capo-controller-manager");
  await expect(page.getByRole("group", { name: "Trimmed YAML" })).toContainText("replicas: 0");
});

test("alike findings are filtered, silenced and repaired as a group", async ({ page, serve }) => {
  await open(page, (await serve(["--demo"])).url);
  const verdict = await headline(page).innerText();
  const dialog = page.getByRole("dialog");
  await page.getByLabel("Label env").selectOption("env=staging");
  await expect(page.getByText(/The filters hide \d+ findings that need attention/)).toBeVisible();
  await expect(headline(page)).toHaveText(verdict);
  await page.getByRole("listitem").filter({ hasText: "and 1 alike" }).getByRole("link", { name: DRAIN }).click();
  await expect(page.getByRole("list", { name: "Alike findings" }).getByRole("listitem")).toHaveCount(2);
  await expectUsable(page);
  await page.getByRole("button", { name: "Acknowledge all 2" }).click();
  await expect(page.getByText("2 of 2 acknowledged")).toBeVisible();
  await page.getByRole("button", { name: "Silence all 2…" }).click();
  await dialog.getByLabel("Reason").fill("CI can wait");
  await dialog.getByRole("button", { name: "Silence", exact: true }).click();
  await expect(page.getByRole("link", { name: "2 silenced findings, still open" })).toBeVisible();

  await page.getByRole("link", { name: "Clear the filters" }).click();
  await page.getByRole("button", { name: "Skip drain on 3…" }).click();
  await dialog.getByLabel("Reason").fill("The log shipper ignores SIGTERM");
  await dialog.getByLabel("to confirm").fill("skip-drain 3");
  await dialog.getByRole("checkbox", { name: /larch/ }).uncheck();
  const confirm = dialog.getByRole("button", { name: "Skip drain (2)" });
  await expect(confirm).toBeDisabled();
  await dialog.getByLabel("to confirm").fill("skip-drain 2");
  await expectUsable(page);
  await confirm.click();
  await expect(dialog).toContainText("2 of 2 written.");
  await expect(dialog.getByRole("listitem")).toHaveText([/juniper.*Written/, /sparrow.*Written/]);
  await expectUsable(page);
});

test("a maintenance window silences its clusters, shows on the status page, and can be ended", async ({
  page,
  serve,
}) => {
  const { url } = await serve(["--demo"]);
  await open(page, `${url}/maintenance`);
  await page.getByRole("button", { name: "Plan a window…" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Label team").selectOption("team=billing");
  await expect(dialog).toContainText("3 clusters match now: invoices, ledger and orchard.");
  await dialog.getByLabel("Reason, for").fill("Moving the ledger database");
  await expectUsable(page);
  await dialog.getByRole("button", { name: "Plan it" }).click();
  await expect(page.getByRole("listitem").filter({ hasText: "ledger database" })).toContainText("In progress");

  // A dialog that closes steps back in the history, which cancels a navigation that has just begun.
  await expect(() => open(page, `${url}/clusters/eu-north/billing/orchard`)).toPass();
  await expect(page.getByText(/In maintenance, planned by .*Moving the ledger database/)).toBeVisible();
  await expect.poll(async () => (await fetch(`${url}/status`)).text(), { timeout: 15_000 }).toContain("In progress");

  await page.getByRole("link", { name: "Maintenance windows" }).click();
  await page.getByRole("button", { name: "End now" }).click();
  await expect(page.getByText("ledger database")).toBeHidden();
});
