import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["{app,components,lib,server}/**/*.test.ts"],
          maxWorkers: "100%",
          testTimeout: 120_000,
        },
      },
      { extends: true, test: { name: "fixture", include: ["e2e/store/make-fixture.ts"], testTimeout: 600_000 } },
      {
        extends: true,
        test: {
          name: "integration",
          include: ["e2e/**/*.test.ts"],
          // Each file starts its own API servers and then mostly waits for them, so two fit on a small machine.
          maxWorkers: 2,
          sequence: { groupOrder: 1 },
          testTimeout: 120_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
