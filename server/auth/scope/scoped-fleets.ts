import type { Fleet } from "@/server/fleet/fleet";
import type { FleetReader } from "@/server/fleet/fleet-reader";
import type { Scope } from "./scope";
import { ScopedFleet } from "./scoped-fleet";

/** One reader for each scope in use. There are no more of them than combinations of bindings that people hold. */
export function scopedFleets(fleet: Fleet): (scope: Scope) => FleetReader {
  const readers = new Map<string, ScopedFleet>();
  // Subscribed before any stream is, so that none is woken to a view from before the change.
  fleet.subscribe(() => {
    for (const reader of readers.values()) reader.forgetViews();
  });
  return (scope) => {
    if (scope.seesEverything) return fleet;
    const reader = readers.get(scope.sightKey) ?? new ScopedFleet(fleet, scope);
    readers.set(scope.sightKey, reader);
    return reader;
  };
}
