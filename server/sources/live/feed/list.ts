import { setImmediate as nextTick } from "node:timers/promises";
import { listAt, textAt } from "@/lib/kube/fields";
import { sameKind } from "@/lib/kube/identity";
import { CRD } from "@/lib/kube/kinds";
import type { KubeObject } from "@/lib/kube/object";
import { parseReply, type ApiClient } from "../client/api-client";
import { acceptFor, pathOf, readObject, type Collection } from "./collection";

const PAGE_SIZE = 500;
// One CRD with its schemas can be most of a megabyte.
const CRD_PAGE_SIZE = 25;
const OBJECTS_PER_TURN = 100;

// Pages of many kinds and servers arrive together. They share one event loop, so they share one queue for it.
let lastTurn = Promise.resolve();
const takeTurn = (): Promise<void> => (lastTurn = lastTurn.then(() => nextTick()));

export interface ListOptions {
  /** Lets the server answer from its cache, which is several times faster. Absent: read from etcd. */
  notOlderThan: string | undefined;
  deadline: number;
  signal: AbortSignal;
  onObject: (object: KubeObject) => void;
}

/** Reads every page, and gives the resourceVersion to watch from. */
export async function listCollection(client: ApiClient, collection: Collection, options: ListOptions): Promise<string> {
  const { kind, fieldSelector } = collection;
  const { notOlderThan, deadline, signal, onObject } = options;
  const limit = sameKind(kind, CRD) ? CRD_PAGE_SIZE : PAGE_SIZE;
  const request = { path: pathOf(collection), headers: { accept: acceptFor(kind, "list") }, deadline, signal };
  const fetchPage = (position: object) => client.bytes({ ...request, query: { limit, fieldSelector, ...position } });
  let pending = fetchPage(notOlderThan ? { resourceVersion: notOlderThan, resourceVersionMatch: "NotOlderThan" } : {});

  for (;;) {
    const bytes = await pending;
    await takeTurn();
    const page = parseReply(bytes.toString());
    const version = textAt(page, "metadata.resourceVersion");
    // Some other JSON must not pass for an empty list.
    if (!version || !textAt(page, "kind")?.endsWith("List")) throw new Error("the server's answer is not a list");

    const next = textAt(page, "metadata.continue");
    // The server works on the next page meanwhile. If that fails, it is heard when it is awaited.
    if (next) (pending = fetchPage({ continue: next })).catch(() => {});
    for (const [index, item] of listAt(page, "items").entries()) {
      if (index > 0 && index % OBJECTS_PER_TURN === 0) await takeTurn();
      signal.throwIfAborted();
      onObject(readObject(kind, item));
    }
    if (!next) return version;
  }
}
