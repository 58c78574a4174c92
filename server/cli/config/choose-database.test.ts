import { expect, test } from "vitest";
import { chooseDatabase } from "./choose-database";

const LIVE = [{ mode: "live" }];
const config = { databaseUrl: "postgres://config/db", dataDir: "/config" };

test("the environment's URL comes before the config's, and either before a folder in the config", () => {
  const env = { REFLOAT_DATABASE_URL: "postgres://env/db\n" };
  expect(chooseDatabase({}, config, LIVE, env)).toEqual({ databaseUrl: "postgres://env/db" });
  expect(chooseDatabase({}, config, LIVE, {})).toEqual({ databaseUrl: "postgres://config/db" });
});

test("without a URL it is SQLite, in memory for a rehearsal", () => {
  expect(chooseDatabase({ dataDir: "/flag" }, { dataDir: "/config" }, LIVE, {})).toEqual({ dataDir: "/flag" });
  expect(chooseDatabase({}, {}, LIVE, {}).dataDir).toContain("refloat");
  expect(chooseDatabase({}, {}, [{ mode: "demo" }], {})).toEqual({ dataDir: undefined });
});

test("it never falls back to SQLite when PostgreSQL was meant", () => {
  expect(() => chooseDatabase({}, {}, LIVE, { REFLOAT_DATABASE_URL: " " })).toThrow("is set, but empty");
  expect(() => chooseDatabase({ dataDir: "/flag" }, config, LIVE, {})).toThrow("--data-dir chooses SQLite");
});
