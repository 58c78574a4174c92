// One HTTP request and its response. Every failure is an ApiError.
import type http from "node:http";
import { pipeline, type Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { createGunzip } from "node:zlib";
import { textAt } from "@/lib/kube/fields";
import { seconds } from "@/lib/kube/time";
import type { ImpersonatedUser } from "@/server/sources/source";
import { Deadline } from "../../deadline";
import { openRequest } from "../../network/request";
import type { Credentials } from "../connection";
import { ApiError, responseError, transportError } from "./api-error";

/** The server trims a header, so " system:masters" would arrive without its space. An empty user would be Refloat. */
const mayImpersonate = (name: string): boolean => !/^(system:|\s|$)|\p{Cc}/iu.test(name);

/** Node writes headers as Latin-1, and the API server reads UTF-8. */
export const asBytes = (text: string): string => Buffer.from(text).toString("latin1");

/** Replaces whatever the kubeconfig impersonates, whose groups would otherwise become the person's. */
function impersonate(headers: Credentials["headers"], { user, groups }: ImpersonatedUser): Credentials["headers"] {
  if (!mayImpersonate(user)) throw new ApiError("credentials", `Refloat never impersonates ${JSON.stringify(user)}`);
  const allowed = groups.filter(mayImpersonate).map(asBytes);
  return {
    ...Object.fromEntries(Object.entries(headers).filter(([name]) => !name.startsWith("impersonate-"))),
    "impersonate-user": asBytes(user),
    ...(allowed.length > 0 && { "impersonate-group": allowed }),
  };
}

/** The Date header has whole seconds, and no rule or guard turns on less than this. */
const TOLERANCE = seconds(5);

/** How far the API server's clock is ahead of Refloat's, from the Date header of its responses. */
export class ServerClock {
  /** Zero while the clocks agree. It changes only when a response rules it out, since a change reruns every rule. */
  skew = 0;

  observe(date: string | undefined, sentAt: number, receivedAt: number): void {
    const serverTime = Date.parse(date ?? "");
    if (Number.isNaN(serverTime)) return;
    // The server read its clock at some moment between the request and the response.
    const [least, most] = [serverTime - receivedAt, serverTime + seconds(1) - sentAt];
    const fits = (skew: number) => skew >= least - TOLERANCE && skew <= most + TOLERANCE;
    if (!fits(this.skew)) this.skew = fits(0) ? 0 : seconds(Math.round((least + most) / 2000));
  }
}

export interface ApiRequest {
  method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  /** Sent as JSON. */
  body?: unknown;
  contentType?: string;
  /** Lower-case names. They override the kubeconfig's. */
  headers?: Record<string, string | string[]>;
  as?: ImpersonatedUser;
  /** Milliseconds until the whole response must have arrived. */
  deadline: number;
  /** For a stream, which should start long before its deadline. */
  headersDeadline?: number;
  /** The most that the response may have once it is unpacked, for a server that is not trusted. */
  maxBytes?: number;
  signal?: AbortSignal;
}

export type Body = AsyncIterable<Buffer>;

/** The other end had closed a pooled socket. That says nothing about the server. */
export class StaleSocketError extends ApiError {}

function urlOf(server: string, { path, query = {} }: ApiRequest): URL {
  const url = new URL(server + path);
  for (const [name, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(name, String(value));
  return url;
}

/** Resolves when a successful response starts. The caller must read its body, or abort. */
export async function exchange(
  server: string,
  agent: http.Agent,
  credentials: Credentials,
  request: ApiRequest,
  clock: ServerClock,
): Promise<Body> {
  const sentAt = Date.now();
  // Bytes, because with a string Node would encode the headers as UTF-8 too.
  const payload = request.body === undefined ? undefined : Buffer.from(JSON.stringify(request.body));
  const headers = {
    accept: "application/json",
    "accept-encoding": "gzip",
    "user-agent": "refloat",
    ...(payload && { "content-type": request.contentType ?? "application/json", "content-length": payload.length }),
    ...(request.as ? impersonate(credentials.headers, request.as) : credentials.headers),
    ...request.headers,
  };

  let outgoing: http.ClientRequest | undefined;
  let interruption: ApiError | undefined;
  const answer = new Promise<http.IncomingMessage>((resolve, reject) => {
    request.signal?.throwIfAborted();
    const sent = openRequest(urlOf(server, request), { method: request.method, headers, agent }, credentials.tls);
    outgoing = sent;

    // A request that has no socket yet emits nothing when destroyed, so this cleans up and rejects by itself.
    const interrupt = (error: ApiError) => {
      cleanUp();
      sent.destroy((interruption = error));
      reject(error);
    };
    const cancel = () => interrupt(new ApiError("error", "cancelled"));
    const allow = (time: number) =>
      new Deadline(time, () => interrupt(new ApiError("timeout", `no answer from ${server} within ${time / 1000} s`)));
    const [headersTimer, bodyTimer] = [allow(request.headersDeadline ?? request.deadline), allow(request.deadline)];
    function cleanUp() {
      for (const timer of [headersTimer, bodyTimer]) timer.cancel();
      request.signal?.removeEventListener("abort", cancel);
    }

    request.signal?.addEventListener("abort", cancel);
    sent.on("error", reject).on("close", cleanUp);
    sent.on("response", (response) => {
      headersTimer.cancel();
      clock.observe(response.headers.date, sentAt, Date.now());
      resolve(response);
    });
    sent.end(payload);
  });

  const response = await answer.catch((error: unknown) => {
    const isStale = outgoing?.reusedSocket && ["ECONNRESET", "EPIPE"].includes(textAt(error, "code") ?? "");
    throw isStale ? new StaleSocketError("unreachable", "the connection was closed") : transportError(error);
  });

  // `pipeline` passes any error on to the stream that is read below.
  const isZipped = response.headers["content-encoding"] === "gzip";
  const content: Readable = isZipped ? pipeline(response, createGunzip({ chunkSize: 256 * 1024 }), () => {}) : response;
  async function* read(): Body {
    let room = request.maxBytes ?? Infinity;
    try {
      for await (const chunk of content as Body) {
        if ((room -= chunk.length) < 0) break;
        yield chunk;
      }
    } catch (error) {
      throw interruption ?? new ApiError("unreachable", `the response broke off: ${textAt(error, "message")}`);
    }
    if (room < 0) throw new ApiError("error", "its answer is too large");
  }

  const status = response.statusCode ?? 0;
  if (status >= 200 && status < 300) return read();
  throw responseError(status, await text(read()), response.headers["retry-after"]);
}
