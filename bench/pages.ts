import type { Browser, Page } from "@playwright/test";
import { SITE } from "./live-fleet";
import { atMost, percentile, type Row } from "./measure";

/** The pages are rendered on the server, so their first paint has the fleet in it. */
const weigh = (page: Page) =>
  page.evaluate(() => {
    const scripts = (performance.getEntriesByType("resource") as PerformanceResourceTiming[]).filter(({ name }) =>
      name.includes(".js"),
    );
    return {
      paint: performance.getEntriesByName("first-contentful-paint")[0]?.startTime ?? NaN,
      kilobytes: scripts.reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0) / 1000,
      nodes: document.querySelectorAll("*").length,
    };
  });

/** From the key going down to the first frame in which the list has changed. */
async function answerTo(page: Page, key: string): Promise<number> {
  const answered = page.evaluate(
    () =>
      new Promise<number>((resolve) => {
        const list = () => document.querySelector("main table, main [role=table]")?.textContent;
        const before = list();
        addEventListener(
          "keydown",
          ({ timeStamp }) => {
            const look = () =>
              list() === before ? requestAnimationFrame(look) : resolve(performance.now() - timeStamp);
            look();
          },
          { once: true },
        );
      }),
  );
  await page.waitForTimeout(500);
  await page.keyboard.press(key);
  return answered;
}

export async function measurePages(browser: Browser, url: string): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, path] of Object.entries({ Triage: "/", Clusters: "/clusters", Rollouts: "/rollouts" })) {
    // The server has rendered it once before. The browser's cache is empty.
    await (await fetch(url + path)).text();
    const page = await browser.newPage();
    await page.goto(url + path);
    await page.waitForTimeout(2000);
    const { paint, kilobytes, nodes } = await weigh(page);
    rows.push(
      atMost(`${name}: useful paint`, paint, "ms", 1000),
      atMost(`${name}: compressed JavaScript`, kilobytes, "kB", 250),
      atMost(`${name}: DOM`, nodes, "nodes", 2000),
    );
    if (name === "Clusters") {
      await page.getByRole("main").getByRole("searchbox").fill(`${SITE}-`);
      const times = [];
      for (const key of [..."1234"].flatMap((digit) => [digit, "7", "Backspace", "Backspace"]))
        times.push(await answerTo(page, key));
      rows.push(atMost("Clusters: a key answered with new rows, p90", percentile(times, 0.9), "ms", 100));
    }
    await page.close();
  }
  return rows;
}
