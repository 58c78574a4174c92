import { expect, test } from "vitest";
import { buildCluster } from "@/lib/demo/cluster";
import { diagnose } from "@/lib/testing/diagnose";
import { clustersView } from "./list";

const VERSIONS = ["v1.9.2", "v1.33.4", "v1.33.5+rke2r1", "v1.3.0"];
const clusters = diagnose(...VERSIONS.map((version, index) => buildCluster({ name: `c${index}`, version }))).clusters();
const viewAt = (version: string) => clustersView(clusters, { version, offset: 0, limit: 10 });

test("the spread counts minor versions, newest first, whichever is chosen", () => {
  expect(viewAt("v1.9").versions).toEqual([
    { version: "v1.33", clusters: 2 },
    { version: "v1.9", clusters: 1 },
    { version: "v1.3", clusters: 1 },
  ]);
});

test.each([
  ["v1.33", ["c1", "c2"]],
  ["1.33.5", ["c2"]],
  ["v1.3", ["c3"]],
  ["latest", []],
])("%s matches %j", (version, names) => {
  expect(viewAt(version).clusters.map(({ name }) => name)).toEqual(names);
});
