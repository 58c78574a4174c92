import { fieldsAt, textAt } from "@/lib/kube/fields";
import type { KubeObject } from "@/lib/kube/object";
import { seconds } from "@/lib/kube/time";
import { parseReply, type ApiClient } from "../client/api-client";
import { statusError } from "../client/api-error";
import type { Body } from "../client/exchange";
import type { Timing } from "../timing";
import { acceptFor, pathOf, readObject, type Collection } from "./collection";

export type WatchEvent = { resourceVersion: string | undefined } & (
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
