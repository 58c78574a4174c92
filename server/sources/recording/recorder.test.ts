import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { CONNECTING } from "@/lib/kube/sync-status";
import { Backlog, MAX_UNMERGED } from "./recorder";

const change = (at, name, type = "MODIFIED", managementCluster = "west") => ({
  at,
  type,
  managementCluster,
  object: { apiVersion: "v1", kind: "Pod", metadata: { name, resourceVersion: String(at) } },
});

test("keeps every change up to its limit, and then each object's latest, ahead of the bookmark that lists its kind", async () => {
  const backlog = new Backlog();
  const early = Array.from({ length: MAX_UNMERGED }, () => change(0, "busy"));
  const bookmark = { at: 3, type: "BOOKMARK", managementCluster: "west", syncStatus: CONNECTING };
  const namesake = change(5, "busy", "ADDED", "east");
  const late = [
    change(1, "busy"),
    change(2, "gone"),
    bookmark,
    change(4, "busy"),
    namesake,
    change(6, "gone", "DELETED"),
  ];
  for (const one of [...early, ...late]) backlog.add(one);
  backlog.close();

  expect(await Readable.from(backlog.batches()).toArray()).toEqual([
    [...early, { ...change(4, "busy"), at: 1 }, { ...change(6, "gone", "DELETED"), at: 2 }, bookmark, namesake],
  ]);
});
