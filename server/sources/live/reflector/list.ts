import { setImmediate as nextTick } from "node:timers/promises";
import { listAt, textAt } from "@/lib/kube/fields";
import { sameKind } from "@/lib/kube/identity";
import { CRD } from "@/lib/kube/kinds";
import type { KubeObject } from "@/lib/kube/object";
import { parseReply, type ApiClient } from "../client/api-client";
import { isExpired, isTooLargeResourceVersion } from "../client/api-error";
import { acceptFor, pathOf, readObject, type Collection } from "./collection";

const PAGE_SIZE = 500;
// One CRD with its schemas can be most of a megabyte.
const CRD_PAGE_SIZE = 25;
const OBJECTS_PER_TURN = 100;

// Pages of many kinds and servers arrive together. They share one event loop, so they share one queue for it.
let lastTurn = Promise.resolve();
const takeTurn = (): Promise<void> => (lastTurn = lastTurn.then(() => nextTick()));

export interface ListMode {
  /** Lets the server answer from its cache, which is several times faster. Absent: a consistent read. */
  notOlderThan?: string;
  /** Everything in one reply, which costs both sides more memory but cannot expire halfway. */
  unpaged?: boolean;
}

export interface ListOptions extends ListMode {
  deadline: number;
  signal: AbortSignal;
  onObject: (object: KubeObject, untrimmed: unknown) => void;
}

/**
 * Falls back as client-go's reflector and pager do: to a consistent read if the version is unavailable, and to one
 * without pages if that expires too. The same request could fail for ever, because the cache of a kind that has not
 * changed since etcd's last compaction hands out `continue` tokens that are already expired.
 *
 * Each call of `list` starts over, and must not count what an earlier one delivered.
 */
export async function listWithFallback<Result>(
  mode: ListMode,
  list: (mode: ListMode) => Promise<Result>,
): Promise<Result> {
  try {
    return await list(mode);
  } catch (error) {
    if (mode.notOlderThan && (isExpired(error) || isTooLargeResourceVersion(error))) return listWithFallback({}, list);
    if (!mode.unpaged && isExpired(error)) return list({ unpaged: true });
    throw error;
  }
}

/** Reads every page, and gives the resourceVersion to watch from. */
export async function listCollection(client: ApiClient, collection: Collection, options: ListOptions): Promise<string> {
  const { kind, fieldSelector } = collection;
  const { notOlderThan, unpaged, deadline, signal, onObject } = options;
  const pageSize = sameKind(kind, CRD) ? CRD_PAGE_SIZE : PAGE_SIZE;
  const limit = unpaged ? undefined : pageSize;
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
      onObject(readObject(kind, item), item);
    }
    if (!next) return version;
  }
}
