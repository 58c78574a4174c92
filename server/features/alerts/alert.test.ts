import { expect, test } from "vitest";
import { changesSince } from "./alert";

const alert = (...clusters) => ({
  ...{ id: "f", severity: "critical", clusters },
  subject: { cluster: clusters.length === 1 ? clusters[0] : undefined, labels: {} },
});

test.each([
  ["moves to another cluster", alert("shop/a"), alert("shop/b"), ["firing"]],
  ["gets its clusters as its management cluster recovers", alert(), alert("shop/a"), []],
  ["loses its clusters in a restart", alert("shop/a"), alert(), []],
])("an alert that %s", (_, told, finding, statuses) => {
  const states = { open: new Map([["f", finding]]), ended: new Map(), matcherFor: () => () => true };
  const changes = changesSince(new Map([["f", told]]), states, {
    minSeverity: "warning",
    format: { routesByLabels: true },
  });
  expect(changes.map(({ status }) => status)).toEqual(statuses);
});
