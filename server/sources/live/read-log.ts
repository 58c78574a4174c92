import { POD } from "@/lib/kube/kinds";
import { optionalTimestamp, seconds } from "@/lib/kube/time";
import type { Container, LogOptions, LogTail } from "../source";
import type { ApiClient } from "./client/api-client";
import { asApiError } from "./client/api-error";
import { pathOf } from "./reflector/collection";

const MAX_LINES = 5000;
const MAX_BYTES = 4 * 2 ** 20;
const DEADLINE = seconds(10);

async function readTail(
  client: ApiClient,
  { namespace, pod, name }: Container,
  tailLines: number,
  { as, previous, since }: LogOptions,
) {
  const sinceTime = optionalTimestamp(since);
  const body = await client.stream({
    path: `${pathOf({ kind: POD, namespace })}/${encodeURIComponent(pod)}/log`,
    query: { container: name, timestamps: true, tailLines, limitBytes: MAX_BYTES, previous, sinceTime },
    as,
    deadline: DEADLINE,
  });
  const chunks: Buffer[] = [];
  let size = 0;
  // The kubelet honours limitBytes only roughly.
  for await (const chunk of body) {
    chunks.push(chunk);
    size += chunk.length;
    if (size >= MAX_BYTES) break;
  }
  const text = Buffer.concat(chunks, Math.min(size, MAX_BYTES)).toString();
  const isCut = size >= MAX_BYTES;
  // Half a line could end in half a name, which may be another cluster's whole name.
  return { text: text.slice(0, text.lastIndexOf("\n") + 1), isCut };
}

export async function readLog(client: ApiClient, container: Container, options: LogOptions = {}): Promise<LogTail> {
  const { lines = MAX_LINES } = options;
  try {
    const tail = await readTail(client, container, lines, options);
    if (!tail.isCut) return { state: "read", ...tail };
    // The byte limit cuts off the newest lines, which matter most. Half as many as fitted should reach the end.
    const fitted = Math.min(tail.text.split("\n").length, lines);
    return { state: "read", ...(await readTail(client, container, Math.ceil(fitted / 2), options)) };
  } catch (thrown) {
    const { failure, message } = asApiError(thrown);
    return { state: failure === "forbidden" ? "forbidden" : "failed", message };
  }
}
