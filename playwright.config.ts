import { defineConfig } from "@playwright/test";
import { launchOptions } from "./e2e/harness/browser";
import "./e2e/harness/tune-v8";

/** Matched against a test's file and title. */
const RELEASE_ONLY = [
  /(accessibility|database-outage|image)\.spec/,
  // Slow ones that are not on the way from a finding to its remedy.
  /(incidents|live-fleet|moves|rollouts|status|timeline|upgrades|whose)\.spec/,
  /with Cluster API v1\.10/,
];

export default defineConfig({
  testDir: "e2e",
  // Most tests wait for a server or a timer, so three fit on two cores.
  workers: 3,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // Generous, because these only bound a failure. No test asserts speed.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  // Tracing slows every test, also those that pass. `--trace on` records one when it is needed.
  use: { launchOptions: launchOptions(), viewport: { width: 1360, height: 900 }, screenshot: "only-on-failure" },
  projects: [
    { name: "pages", testMatch: "*.spec.ts", testIgnore: "screenshot.spec.ts", grepInvert: RELEASE_ONLY },
    { name: "release", testMatch: "*.spec.ts", grep: RELEASE_ONLY },
    { name: "docs", testMatch: "screenshot.spec.ts", use: { deviceScaleFactor: 1.25 } },
  ],
});
