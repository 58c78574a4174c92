import fc from "fast-check";
import { expect, test } from "vitest";
import { NOW } from "@/lib/demo/cluster";
import { demoFleet } from "@/lib/demo/fleet";
import { cacheOf, diagnosisOf, trimAll } from "@/lib/testing/diagnose";

const objects = demoFleet(NOW).flatMap((site) => (site.name === "us-east" ? [] : [JSON.stringify(site.objects)]));
const MESSAGE = /("(?:message|failureMessage)":)("(?:[^"\\]|\\.)*")/g;
const syntax = fc.string({
  unit: fc.constantFrom(...'"\\()[]{}*$&:/,\n', "$1", "{n}", "\u202e", "\ud83d"),
  maxLength: 6,
});

test("no rule fails on a message that is cut, or has other text put into it", () => {
  fc.assert(
    fc.property(fc.constantFrom(...objects), fc.nat(200), fc.nat(40), syntax, (site, at, cut, inserted) => {
      const damaged = site.replace(MESSAGE, (_, key, quoted) => {
        const text = JSON.parse(quoted);
        const start = at % (text.length + 1);
        return key + JSON.stringify(text.slice(0, start) + inserted + text.slice(start + cut));
      });
      const findings = diagnosisOf([cacheOf("mgmt", trimAll(JSON.parse(damaged)))]).findings();
      expect(findings.length).toBeGreaterThan(0);
      expect(findings.filter(({ summary }) => summary.includes("could not apply"))).toEqual([]);
    }),
    { seed: 20260601, numRuns: 30 },
  );
});
