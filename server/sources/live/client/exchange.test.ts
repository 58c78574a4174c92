import { expect, test } from "vitest";
import { NOW } from "@/lib/demo/cluster";
import { hours, seconds } from "@/lib/kube/time";
import { ServerClock } from "./exchange";

/** Each response is `[skew, latency]`. */
function skewsAfter(...responses) {
  const clock = new ServerClock();
  return responses.map(([skew, latency = 10]) => {
    clock.observe(skew === undefined ? undefined : new Date(NOW + skew).toUTCString(), NOW - latency, NOW);
    return clock.skew;
  });
}

test("a few seconds, a slow response and a missing header are no skew", () => {
  expect(skewsAfter([seconds(3)], [-seconds(40), seconds(41)], [undefined])).toEqual([0, 0, 0]);
});

test("a skew stays put while the responses agree with it, and ends once the clock is set", () => {
  const skews = skewsAfter([hours(1)], [hours(1) + seconds(2)], [-hours(1)], [0]);
  expect(skews).toEqual([hours(1) + seconds(1), hours(1) + seconds(1), seconds(1) - hours(1), 0]);
});
