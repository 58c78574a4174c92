import { setImmediate as otherWork } from "node:timers/promises";

/** How many rows one statement takes. Building it takes the event loop, which other work needs too. */
export const BATCH = 500;

export async function inBatches<Item>(items: readonly Item[], work: (batch: Item[]) => Promise<void>): Promise<void> {
  for (let start = 0; start < items.length; start += BATCH) {
    await work(items.slice(start, start + BATCH));
    await otherWork();
  }
}
