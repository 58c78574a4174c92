import { expect, test } from "vitest";
import { clustersCsv } from "./csv";

const cluster = {
  managementCluster: "m",
  namespace: "n",
  name: "a",
  state: "stuck",
  workers: { ready: 1, desired: 2 },
};

test("it has a header, and a number for each count", () => {
  expect(clustersCsv([cluster]).split("\n")).toEqual([
    "managementCluster,namespace,name,state,version,targetVersion,workerVersion,controlPlane.ready,controlPlane.desired,workers.ready,workers.desired,since,dueAt,reason",
    "m,n,a,stuck,,,,,,1,2,,,",
    "",
  ]);
});

test.each([
  ["=1+1", "'=1+1"],
  ["@SUM(A1)", "'@SUM(A1)"],
  ["-1", "'-1"],
  ["\n +1", "'+1"],
  ["a;=1+1", "a;'=1+1"],
  ['a, "b"\r\nc', '"a, ""b""  c"'],
  ["\u001b[31mred", "[31mred"],
  ["007", "'007"],
  ["1e5", "'1e5"],
  ["mar-1", "'mar-1"],
  ["market-1", "market-1"],
  ["2026-06-01T12:00:00Z", "2026-06-01T12:00:00Z"],
])("%j stays text in a spreadsheet", (reason, cell) => {
  expect(clustersCsv([{ ...cluster, reason }]).split("\n")[1]).toBe(`m,n,a,stuck,,,,,,1,2,,,${cell}`);
});
