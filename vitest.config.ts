import { defineConfig } from "vitest/config";

/** Both `integration` and `release` run these, each with the database or Cluster API release that it provides. */
const IN_BOTH = ["e2e/store/{fixtures,tables,upgrades}.test.ts", "e2e/remedies/kubectl.test.ts"];

const RELEASE_ONLY = [
  // The package and the chart, and whatever needs Helm, PostgreSQL or Prometheus's programs.
  "e2e/package.test.ts",
  "e2e/deploy/*.test.ts",
  "e2e/live/short-lived.test.ts",
  "e2e/notify/*.test.ts",
  "e2e/store/{postgres,replicas}.test.ts",
  // Slow ones that are not about remedies, sign-in or watches.
  "e2e/{client,mcp,openapi,replay,upgrades,workloads}.test.ts",
  "e2e/live/{controller-log,custom-rules,provider-logs,record,restart,snapshot}.test.ts",
  "e2e/recordings/*.test.ts",
];

/** Much of a file's time goes to waiting for servers and timers, so three fit on two cores. */
const withServers = { maxWorkers: 3, sequence: { groupOrder: 1 }, hookTimeout: 600_000 };

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    // Generous, because these only bound a failure. No test asserts speed.
    testTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
    setupFiles: "e2e/harness/tune-v8.ts",
    // Loading the modules anew for each file would take much of the time. So a file must undo its mocks.
    isolate: false,
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["{app,components,lib,server}/**/*.test.ts"],
          maxWorkers: "100%",
        },
      },
      {
        extends: true,
        test: {
          ...withServers,
          name: "integration",
          include: ["e2e/**/*.test.ts"],
          exclude: RELEASE_ONLY,
          provide: { database: "SQLite", release: "v1.13" },
        },
      },
      {
        extends: true,
        test: {
          ...withServers,
          name: "release",
          include: [...RELEASE_ONLY, ...IN_BOTH],
          provide: { database: "PostgreSQL", release: "v1.10" },
        },
      },
      { extends: true, test: { name: "fixture", include: ["e2e/store/make-fixture.ts"], testTimeout: 600_000 } },
    ],
  },
});

declare module "vitest" {
  interface ProvidedContext {
    database: "SQLite" | "PostgreSQL";
    release: "v1.10" | "v1.13";
  }
}
