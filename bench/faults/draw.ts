// What a trial does, drawn from its name alone, so that it is the same whichever others run beside it.
import { createHash } from "node:crypto";
import { ACTIVITIES } from "./cluster";
import type { Raw } from "./kube";
import { OPERATIONS } from "./operations";

export function draw(name: string) {
  let draws = 0;
  const pick = <Item>(items: readonly Item[]) =>
    items[createHash("sha256").update(`${name} ${draws++}`).digest().readUInt32BE() % items.length] as Item;
  // A stopped provider would be a fault of every other trial too. Such a trial runs alone, so it is drawn half as often.
  const all = Object.entries(OPERATIONS);
  const operations = Array.from({ length: pick([0, 1, 1, 1, 1, 1, 1, 2]) }, () =>
    pick([...all, ...all.filter(([id]) => id !== "stop")]),
  );
  return {
    name,
    members: pick([1, 1, 1, 1, 1, 3]),
    hasHealthCheck: pick([true, true, false, false, false]),
    activity: pick(Object.keys(ACTIVITIES)),
    rhythm: pick(["lasting", "lasting", "lasting", "brief", "recurring"]),
    runsAlone: operations.some(([id]) => id === "stop"),
    /** An operation that no object fits yet, as early in a creation, is left out. */
    chooseFaults: (objects: Raw[]) =>
      operations.flatMap(([id, operation]) => {
        const fitting = objects
          .filter(operation.fits)
          .sort((a, b) => a.kind.localeCompare(b.kind) || a.metadata.name.localeCompare(b.metadata.name));
        return fitting.length > 0 ? { id, operation, target: pick(fitting) } : [];
      }),
  };
}

export type Trial = ReturnType<typeof draw>;
