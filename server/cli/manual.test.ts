import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { apiPage, commandsPage, configPage, metricsPage } from "@/e2e/harness/reference";

const ROOT = join(import.meta.dirname, "../..");

test.each([
  ["commands", commandsPage],
  ["config", configPage],
  ["api", apiPage],
  ["metrics", metricsPage],
])("the reference of %s is current (npm run reference rewrites it)", async (name, write) => {
  await expect(write()).toMatchFileSnapshot(join(ROOT, "docs/reference", `${name}.md`));
});

test("every link in the manual leads to a file, and to a heading in it", () => {
  const docs = readdirSync(join(ROOT, "docs"), { recursive: true }).map((name) => `docs/${name}`);
  const pages = [...readdirSync(ROOT), ...docs].filter((name) => name.endsWith(".md")).map((name) => join(ROOT, name));
  const anchorsOf = (page) =>
    [...readFileSync(page, "utf8").matchAll(/^#+ (.+)/gm)].map(([, words]) =>
      words
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
