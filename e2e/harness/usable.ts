import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

async function expectPasses(page: Page, axe: AxeBuilder) {
  const { violations } = await axe.analyze();
  const overflows = await page.evaluate(() =>
    [document.documentElement, ...document.querySelectorAll("dialog[open]")]
      .filter(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth)
      .map(({ tagName }) => `${tagName} scrolls sideways`),
  );
  const faults = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  expect([...faults, ...overflows], page.url()).toEqual([]);
}

/** Checks the page as it stands: dark on a phone, then light and wide, which is how it is left. */
export async function expectUsable(page: Page): Promise<void> {
  for (const [colorScheme, width] of [
    ["dark", 360],
    ["light", 1360],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    // No page has a frame, so axe needs no second page to put its results together.
    await expectPasses(page, new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] }));
  }
}
