import type { Logger } from "pino";
import { listNames } from "@/lib/api/words";
import { Scope } from "@/server/auth/scope/scope";
import type { Config } from "./config-schema";

/** Refuses a binding or a status component that names an unknown management cluster, and so would select nothing. */
export function checkReferences(config: Config, served: readonly string[], log: Pick<Logger, "warn">): void {
  // Flags may choose only some of those that the config lists.
  const configured = config.managementClusters.flatMap(({ name, context }) => name ?? context ?? []);
  const known = [...new Set([...served, ...configured])];
  const explain = (key: string, name: string) =>
    `${key}.managementClusters: "${name}" matches no management cluster. Refloat knows ${listNames(known, 20)}`;
  const errors: string[] = [];

  const bindings = (["bindings", "jwt"] as const).flatMap((list) =>
    (config.auth?.[list] ?? []).map((binding, index) => ({ key: `auth.${list}[${index}]`, binding })),
  );
  for (const { key, binding } of bindings) {
    for (const pattern of binding.managementClusters) {
      const scope = new Scope([{ ...binding, managementClusters: [pattern] }]);
      if (known.some((name) => scope.knows(name))) continue;
      const message = explain(key, pattern);
      // A pattern may be meant for management clusters that are yet to come.
      if (pattern.includes("*")) log.warn(message);
      else errors.push(message);
    }
  }
  for (const [index, { managementClusters = [] }] of config.status.components?.entries() ?? []) {
    const unknown = managementClusters.filter((name) => !known.includes(name));
    errors.push(...unknown.map((name) => explain(`status.components[${index}]`, name)));
  }
  if (errors.length > 0) throw new Error(errors.join("\n"));
}
