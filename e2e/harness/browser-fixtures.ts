import { test as base, expect, type Page } from "@playwright/test";
import type { KubeObject } from "@/lib/kube/object";
import { startRefloat, type Refloat } from "./refloat";

export { expect };

interface Fixtures {
  /** Starts a Refloat of the test's own, and stops it afterwards. */
  serve: typeof startRefloat;
  serveDump: (name: string, objects: KubeObject[], now: number) => Promise<Refloat>;
}

/** Relative URLs lead to the demo. A test fails if its page throws, violates its policy, or asks another host for anything. */
export const test = base.extend<Fixtures, { demo: Refloat }>({
  demo: [
    async ({}, use) => {
      const demo = await startRefloat(["--demo"]);
      await use(demo);
      await demo.stop();
    },
    { scope: "worker" },
  ],

  baseURL: ({ demo }, use) => use(demo.url),

  async page({ page }, use) {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    page.on("request", (request) => {
      if (new URL(request.url()).hostname !== "127.0.0.1") faults.push(`Asked for ${request.url()}`);
    });
    await use(page);
    expect(faults).toEqual([]);
  },

  async serve({}, use) {
    const started: Refloat[] = [];
    await use(async (...options) => {
      const refloat = await startRefloat(...options);
      started.push(refloat);
      return refloat;
    });
    await Promise.all(started.map((refloat) => refloat.stop()));
  },

  serveDump: ({ serve }, use) =>
    use((name, items, now) =>
      serve(["--snapshot", `${name}=-`, "--now", new Date(now).toISOString()], {
        input: JSON.stringify({ apiVersion: "v1", kind: "List", items }),
      }),
    ),
});

export const headline = (page: Page) => page.getByRole("heading", { level: 1 });

export const indicator = (page: Page) => page.getByRole("status", { name: "Connection" });

/** Waits until the page is hydrated and its stream has spoken. */
export async function open(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await expect(indicator(page)).not.toHaveText("Connecting");
}

/** Lets the next writes to this path reach Refloat, and cuts the connection before their answers arrive. */
export async function loseAnswers(page: Page, path: string, times: number): Promise<void> {
  await page.route(`**${path}`, (route) => route.fetch().then(() => route.abort()), { times });
}
