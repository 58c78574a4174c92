import next from "eslint-config-next/core-web-vitals";
import { defineConfig, globalIgnores } from "eslint/config";
import { builtinModules } from "node:module";
import regexp from "eslint-plugin-regexp";
import typescript from "typescript-eslint";

const TESTS = ["**/*.test.ts", "**/*.spec.ts"];

/** Each folder of the chain may import those before it, and `base`. */
const chain = (folders, base) =>
  Object.fromEntries(folders.map((folder, index) => [folder, [...base, ...folders.slice(0, index)]]));

const under = (parent, names) => names.map((name) => `${parent}/${name}`);

const BELOW_FEATURES = ["sources", "store", "fleet", "audit", "auth"];
const FEATURES = [
  "account",
  "remedies",
  "history",
  "silences",
  "findings",
  "clusters",
  "rollouts",
  "moves",
  "providers",
  "triage",
  "status",
  "metrics",
  "alerts",
];

// The types of the views and of the routes are inferred from their definitions.
const BELOW_COMPONENTS = ["lib/api", ...under("server/features", ["queries.ts", "operations.ts"])];
const COMPONENTS = [
  // What the tabs share.
  ...["paths.ts", "live", "ui", "fleet", "list", "remedies", "silences", "findings"],
  // The tabs, and the frame around them.
  ...["rollouts", "moves", "providers", "history", "clusters", "triage", "account", "shell"],
];

const MAY_IMPORT = {
  "lib/api": [],
  ...chain(
    under("lib", [
      "kube",
      "capi",
      "moves",
      "rules",
      "diagnosis",
      "workloads",
      "remedies",
      "lists",
      "silences",
      "upgrades",
      "logs",
      "history",
      "status",
    ]),
    ["lib/api"],
  ),
  ...chain(under("lib/capi", ["providers", "cache", "model", "management", "analysis"]), [
    "lib/api",
    "lib/kube",
    ...under("lib/capi", ["names.ts", "versions.ts"]),
  ]),
  "lib/demo": ["lib/api", "lib/kube"],
  "lib/testing": ["lib"],
  ...chain(under("server", [...BELOW_FEATURES, "features", "api", "cli"]), ["lib"]),
  ...chain(under("server/features", FEATURES), [
    "lib",
    ...under("server", BELOW_FEATURES),
    ...under("server/features", ["operation.ts", "query.ts", "responses.ts"]),
  ]),
  components: BELOW_COMPONENTS,
  ...chain(under("components", COMPONENTS), BELOW_COMPONENTS),
  app: ["components", "lib", "server"],
};

const layers = Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
  target: folder,
  from: ".",
  except: [folder, ...allowed, "node_modules", "package.json"],
  message: `${folder} may import ${allowed.join(", ") || "nothing of ours"}.`,
}));

const restrictImports = (...patterns) => ({ "@typescript-eslint/no-restricted-imports": ["error", { patterns }] });

const SERVER_PACKAGES = {
  group: ["pino", "@kubernetes/*"],
  allowTypeImports: true,
  message: "A packed build cannot load it from here.",
};
const ELEMENT_URL = "JSXOpeningElement[name.name=/^[a-z]/] > JSXAttribute[name.name=/^(href|src|action)$/]";
const RAW_URLS = [ELEMENT_URL, `${ELEMENT_URL} > JSXExpressionContainer`, "[callee.name=/^(fetch|EventSource)$/]"];
const REACT_RULES = next
  .flatMap(({ rules = {} }) => Object.keys(rules))
  .filter((rule) => /^(react|@next|jsx)/.test(rule));
const NO_IO = "lib does no I/O.";
const NO_CLOCK = "lib reads no clock: take the time as an argument.";

export default defineConfig(
  globalIgnores([".next", ".bench", "dist", "test-results", "playwright-report"]),
  next,
  {
    files: ["**/*.{ts,tsx}"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      eqeqeq: ["error", "smart"],
      "react/no-danger": "error",
      "@typescript-eslint/no-explicit-any": "error",
      "@typescript-eslint/no-import-type-side-effects": "error",
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true, argsIgnorePattern: "^_" }],
      "@typescript-eslint/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }],
    },
  },
  { files: ["e2e/**", "*.config.ts", ...TESTS], ignores: ["e2e/harness/**"], ...typescript.configs.disableTypeChecked },
  // React's rules compile every function, which is slow, and take Playwright's `use` for a hook.
  { files: ["{bench,e2e,lib,scripts,server}/**"], rules: Object.fromEntries(REACT_RULES.map((rule) => [rule, "off"])) },
  {
    files: ["{app,components,lib,server}/**"],
    ignores: TESTS,
    // Otherwise the search for cycles parses every dependency, which takes longer than all other rules together.
    // `npm run lint` names the server's entry first, so that one search covers all that it imports.
    settings: { "import/ignore": ["node_modules"], "import/cache": { lifetime: Infinity } },
    rules: {
      "import/no-restricted-paths": ["error", { basePath: import.meta.dirname, zones: layers }],
      "import/no-cycle": ["error", { ignoreExternal: true }],
    },
  },
  {
    // Text from a cluster can be long, and a pattern that is quadratic in it would stall the server.
    files: ["{app,components,lib,server}/**"],
    ignores: TESTS,
    plugins: { regexp },
    rules: { "regexp/no-super-linear-backtracking": "error", "regexp/no-super-linear-move": "error" },
  },
  {
    files: ["app/**"],
    ignores: TESTS,
    rules: restrictImports(SERVER_PACKAGES, {
      regex: "^(@|(\\.\\./)*\\.\\.)/server/",
      allowTypeImports: true,
      message: "Import only types from the server, and reach it through app/_server/access.",
    }),
  },
  {
    files: ["components/**"],
    ignores: TESTS,
    rules: restrictImports(SERVER_PACKAGES, {
      regex:
        "^zod|/server/|/lib/api/(?!(action-labels|checks|cluster-id|duration|finding-words|incident-words|right-words|problem|selector-syntax|vocabulary|words)$)",
      allowTypeImports: true,
      message: "Import only types from a schema or a query, to keep zod out of the browser.",
    }),
  },
  {
    files: ["{app,components}/**"],
    ignores: TESTS,
    rules: {
      "no-restricted-syntax": [
        "error",
        ...RAW_URLS.flatMap((place) =>
          ["Literal[value=/^\\u002F/]", "TemplateLiteral[quasis.0.value.raw=/^\\u002F/]"].map((path) => ({
            selector: `${place} > ${path}`,
            message: "Wrap this path in withBasePath: only Link, the router and redirect add it themselves.",
          })),
        ),
      ],
    },
  },
  {
    files: ["lib/**"],
    ignores: TESTS,
    rules: {
      ...restrictImports(SERVER_PACKAGES, {
        // Hashing and comparing are pure.
        regex: `^(?!node:(crypto|util)$)(node:.*|${builtinModules.join("|")}|next(/.*)?)$`,
        message: NO_IO,
      }),
      "no-restricted-globals": [
        "error",
        ...["fetch", "process", "console", "WebSocket", "EventSource"].map((name) => ({ name, message: NO_IO })),
        ...["performance", "setTimeout", "setInterval", "setImmediate"].map((name) => ({ name, message: NO_CLOCK })),
      ],
      "no-restricted-properties": ["error", { object: "Date", property: "now", message: NO_CLOCK }],
      "no-restricted-syntax": [
        "error",
        { selector: "NewExpression[callee.name='Date'][arguments.length=0]", message: NO_CLOCK },
        { selector: "CallExpression[callee.name='Date']", message: NO_CLOCK },
        { selector: "ImportExpression", message: NO_IO },
      ],
    },
  },
);
