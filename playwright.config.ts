import { defineConfig } from "@playwright/test";
import { launchOptions } from "./e2e/harness/browser";

export default defineConfig({
  testDir: "e2e",
  // Most tests wait for a server or a timer, so two fit on a small machine.
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // Generous, because these only bound a failure. No test asserts speed.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: { launchOptions: launchOptions(), viewport: { width: 1360, height: 900 }, trace: "retain-on-failure" },
  projects: [
    { name: "pages", testMatch: "*.spec.ts", testIgnore: "screenshot.spec.ts" },
    { name: "docs", testMatch: "screenshot.spec.ts", use: { deviceScaleFactor: 1.5 } },
  ],
});
