import { setImmediate as nextTick } from "node:timers/promises";
import { trim } from "@/lib/capi/providers";
import { fieldsAt, isFields, listAt, textAt } from "@/lib/kube/fields";
import { sameKind } from "@/lib/kube/identity";
import { CONFIG_MAP, CRD, SECRET, type ApiKind } from "@/lib/kube/kinds";
import type { KubeObject } from "@/lib/kube/object";
import { seconds } from "@/lib/kube/time";
import { parseReply, type ApiClient } from "../client/api-client";
import { isExpired, isTooLargeResourceVersion, statusError } from "../client/api-error";
import type { Body } from "../client/exchange";
import type { Timing } from "../timing";

/** What one list and one watch cover. */
export interface Collection {
  kind: ApiKind;
  /** Absent: every namespace. */
  namespace?: string;
  fieldSelector?: string;
  onlyMetadata?: boolean;
}

const apiVersionOf = ({ group, version }: ApiKind): string => (group ? `${group}/${version}` : version);

export function pathOf({ kind, namespace }: Collection): string {
  const scope = namespace ? `/namespaces/${encodeURIComponent(namespace)}` : "";
  return `/${kind.group ? "apis" : "api"}/${apiVersionOf(kind)}${scope}/${kind.plural}`;
}

/** Secrets and ConfigMaps are asked for as metadata, with no fallback, so that their data never leaves the server. */
export function acceptFor(kind: ApiKind, form: "object" | "list", onlyMetadata = false): string {
  if (!onlyMetadata && !sameKind(kind, SECRET) && !sameKind(kind, CONFIG_MAP)) return "application/json";
  return `application/json;as=PartialObjectMetadata${form === "list" ? "List" : ""};g=meta.k8s.io;v=v1`;
}

/** The items of a built-in kind's list have no type, and metadata has the type PartialObjectMetadata. */
function readObject(kind: ApiKind, item: unknown): KubeObject {
  const object = isFields(item) ? trim({ ...item, apiVersion: apiVersionOf(kind), kind: kind.kind }) : undefined;
  if (!object) throw new Error(`the server sent a ${kind.kind} without a name`);
  return object;
}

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

interface ListOptions extends ListMode {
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
  const { kind, fieldSelector, onlyMetadata } = collection;
  const { notOlderThan, unpaged, deadline, signal, onObject } = options;
  const pageSize = sameKind(kind, CRD) && !onlyMetadata ? CRD_PAGE_SIZE : PAGE_SIZE;
  const limit = unpaged ? undefined : pageSize;
  const request = {
    path: pathOf(collection),
    headers: { accept: acceptFor(kind, "list", onlyMetadata) },
    deadline,
    signal,
  };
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

type WatchEvent = { resourceVersion: string | undefined } & (
  { type: "put" | "remove"; object: KubeObject; untrimmed: unknown } | { type: "bookmark" }
);

const NEWLINE = 0x0a;

/** Only whole lines are decoded. One that is cut short is dropped, and comes again on the next watch. */
async function* linesOf(body: Body): AsyncIterable<string> {
  let partial: Buffer[] = [];
  for await (const chunk of body) {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      yield Buffer.concat([...partial, chunk.subarray(start, end)]).toString();
      partial = [];
    }
    if (start < chunk.length) partial.push(chunk.subarray(start));
  }
}

async function* eventsOf(body: Body, { kind }: Collection): AsyncIterable<WatchEvent> {
  for await (const line of linesOf(body)) {
    if (line.trim() === "") continue;
    const event = parseReply(line);
    const type = textAt(event, "type");
    const object = fieldsAt(event, "object");
    const resourceVersion = textAt(object, "metadata.resourceVersion");
    // An expired version arrives like this, inside a 200.
    if (type === "ERROR") throw statusError(object);
    if (type === "BOOKMARK") yield { type: "bookmark", resourceVersion };
    else
      yield {
        type: type === "DELETED" ? "remove" : "put",
        object: readObject(kind, object),
        untrimmed: object,
        resourceVersion,
      };
  }
}

/** Resolves once the server has accepted the watch. */
export async function openWatch(
  client: ApiClient,
  collection: Collection,
  { from, timing, signal }: { from: string | undefined; timing: Timing; signal: AbortSignal },
): Promise<AsyncIterable<WatchEvent>> {
  const timeoutSeconds = Math.ceil((timing.watchLength * (1 + Math.random() / 2)) / 1000);
  const { kind, fieldSelector } = collection;
  const body = await client.stream({
    path: pathOf(collection),
    query: { watch: true, resourceVersion: from, allowWatchBookmarks: true, timeoutSeconds, fieldSelector },
    headers: { accept: acceptFor(kind, "object") },
    headersDeadline: timing.requestDeadline,
    // A quiet watch and a hung one look the same, until the server fails to end it on time.
    deadline: seconds(timeoutSeconds) + timing.watchOverdue,
    signal,
  });
  return eventsOf(body, collection);
}
