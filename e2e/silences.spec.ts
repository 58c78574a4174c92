import { writeFile } from "node:fs/promises";
import { buildCluster, NOW } from "@/lib/demo/cluster";
import { leaveStaleFailure } from "@/lib/demo/incidents/failures";
import { expect, headline, loseAnswers, open, test } from "./harness/browser-fixtures";

test("a silence is audited, never reads as all clear, survives a restart and can be lifted", async ({
  page,
  request,
  serve,
}, info) => {
  const draft = buildCluster({ release: "v1.10" });
  leaveStaleFailure(draft);
  const dump = info.outputPath("dump.json");
  await writeFile(dump, JSON.stringify({ apiVersion: "v1", kind: "List", items: draft.objects }));
  const flags = [
    "--snapshot",
    `lab=${dump}`,
    "--now",
    new Date(NOW).toISOString(),
    "--data-dir",
    info.outputPath("data"),
  ];
  const first = await serve(flags);

  await open(page, first.url);
  await page.getByRole("link", { name: /marked Failed/ }).click();
  await page.getByRole("button", { name: "Silence…" }).click();
  await page.getByLabel("Reason").fill("Waiting for the change window");
  await expect(page.getByRole("dialog")).not.toContainText("ends when Refloat stops");
  await page.getByLabel("Duration").selectOption("For 1 day");
  await page.getByRole("dialog").getByRole("button", { name: "Silence" }).click();
  await expect(headline(page)).toHaveText("1 silenced finding is still open");
  await expect(page).toHaveTitle("(silenced) Triage · Refloat");
  await expect(page.getByRole("link", { name: "1 stuck" })).toBeVisible();

  await first.stop("SIGKILL");
  const { url } = await serve(flags);
  const { findings } = await (await request.get(`${url}/api/v1/findings`)).json();
  expect(findings).toMatchObject([{ rule: "stale-failure", silence: { reason: "Waiting for the change window" } }]);
  await open(page, url);
  await page.getByRole("link", { name: "1 silenced finding, still open" }).click();
  await expect(page.getByRole("region", { name: "Silenced" })).toContainText("Waiting for the change window");

  await open(page, `${url}/clusters/lab/retail/edge-1`);
  await expect(page.getByRole("article")).toContainText("Silenced by");
  await page.getByRole("button", { name: "Lift silence" }).click();
  await expect(page).toHaveTitle("(1) edge-1 · Refloat");

  await open(page, `${url}/activity`);
  await expect(page.getByRole("list", { name: "Audit log" }).getByRole("listitem")).toHaveText([
    /End silence: Cluster edge-1/,
    /Silence: Cluster edge-1.*Waiting for the change window/,
  ]);
});

test("on the demo a silence says that it ends with the process, and can be lifted after its finding has closed", async ({
  page,
  serve,
}) => {
  const { url } = await serve(["--demo"]);
  await open(page, `${url}/clusters/eu-west/retail/edge-1`);
  const dialog = page.getByRole("dialog");
  await page.getByRole("button", { name: "Silence…" }).click();
  await expect(dialog).toContainText("This silence ends when Refloat stops.");
  await page.getByLabel("Reason").fill("Until the change window");
  await dialog.getByRole("button", { name: "Silence" }).click();
  await page.getByRole("button", { name: "Clear failure…" }).click();
  await page.getByLabel("Reason").fill("It has cleared");
  await dialog.getByRole("button", { name: "Clear failure" }).click();

  const listed = page.getByRole("region", { name: /^Still silenced/ });
  await expect(listed).toContainText("or until Refloat stops: Until the change window");
  await open(page, url);
  await listed.getByRole("button", { name: "Lift silence" }).click();
  await expect(listed).toBeHidden();
});

test("no text is lost or stored twice, whatever becomes of its row, its answer or its length", async ({
  page,
  serve,
}) => {
  const { url } = await serve(["--demo"]);
  const api = async (path, data?) =>
    (await page.request.fetch(`${url}/api/v1/${path}`, { data, method: data && "POST" })).json();
  const button = (name) => page.getByRole("button", { name, exact: true });
  const [own, alike] = (await api("findings?rule=drain-blocked&namespace=ci")).findings;

  await test.step("a dialog outlasts its row's group, and its silence a lost answer", async () => {
    await open(page, `${url}/?labelSelector=env%3Dstaging&finding=${own.id}`);
    await button("Silence…").click();
    await page.getByLabel("Reason").fill("CI can wait");
    await api("silences", { findingId: alike.id, reason: "Other", expiresAt: new Date(Date.now() + 3_600_000) });
    await expect(page.getByText("clusters, alike")).toHaveCount(0);
    await loseAnswers(page, "/api/v1/silences/group", 1);
    await button("Silence").click();
    await expect(page.getByRole("dialog")).toBeHidden();
    expect((await api("silences")).silences.map(({ reason }) => reason).sort()).toEqual(["CI can wait", "Other"]);
  });

  await test.step("a note says when it is too long, or may have been stored", async () => {
    await expect(() => open(page, `${url}/incidents/of/${own.id}`)).toPass();
    await page.getByLabel("Note").fill("x".repeat(4002));
    await expect(page.getByText("This is 2 characters too long.")).toBeVisible();
    await page.getByLabel("Note").fill("Asked the vendor");
    await loseAnswers(page, "/api/v1/incidents/updates", 4);
    await button("Add note").dblclick();
    await expect(page.getByText("It is not known whether this was stored.")).toBeVisible();
    await button("Add note").click();
    await expect(page.getByLabel("Note")).toHaveValue("");
    await button("Take").dblclick({ delay: 100 });
    await expect(button("Hand back")).toBeEnabled();
    const { actions } = await api("actions");
    expect(actions.map(({ remedy }) => remedy)).toEqual(["take-incident", "note-incident", "silence", "silence"]);

    await open(page, `${url}/activity?limit=1&action=${actions[1].id}`);
    await expect(page.getByRole("region", { name: "The record that you opened" })).toContainText(
      / \/ ci.*Asked the vendor/,
    );
  });
});

test("writes to silences are protected like actions", async ({ request }) => {
  const data = { findingId: "none", reason: "Why not", expiresAt: new Date(Date.now() + 3_600_000).toISOString() };
  const statusOf = async (path: string, options: object) => (await request.post(`/api/v1/${path}`, options)).status();
  for (const path of ["silences", "silences/lift"]) {
    expect(await statusOf(path, { data, headers: { origin: "https://elsewhere.example" } })).toBe(403);
    expect(await statusOf(path, { form: data })).toBe(415);
  }
  expect(await statusOf("silences", { data: { ...data, reason: " " } })).toBe(400);
  expect(await statusOf("silences", { data })).toBe(404);
});
