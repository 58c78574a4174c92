import { expect, test } from "vitest";
import { describeEnding } from "./incident-words";

const closed = { finding: { since: "2026-06-01T12:00:00Z" }, closedAt: "2026-06-01T13:00:00Z", ending: "cleared" };
const clusters = [{ stateAfter: "healthy" }, { stateAfter: "healthy" }];

test.each([
  [2, "Of 2 clusters, that left 2 healthy."],
  [900, "Of 2 clusters, that left 2 healthy. That says nothing about its 898 other clusters."],
])("an ending speaks only for the clusters that are listed, of %i", (clusterCount, end) => {
  expect(describeEnding({ ...closed, clusters, clusterCount }).split("began. ")[1]).toBe(end);
});
