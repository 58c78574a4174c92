// One HTTP request and its response. Every failure is an ApiError.
import http from "node:http";
import https from "node:https";
import { pipeline, type Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { createGunzip } from "node:zlib";
import { textAt } from "@/lib/kube/fields";
import { Deadline } from "../../deadline";
import type { ImpersonatedUser } from "../../impersonated-user";
import type { Credentials } from "../connection";
import { ApiError, responseError, transportError } from "./api-error";
import { impersonate } from "./impersonation";
import type { ServerClock } from "./server-clock";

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
    const options = { ...credentials.tls, method: request.method, headers, agent };
    const sent = (server.startsWith("https:") ? https : http).request(urlOf(server, request), options);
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
    try {
      yield* content;
    } catch (error) {
      throw interruption ?? new ApiError("unreachable", `the response broke off: ${textAt(error, "message")}`);
    }
  }

  const status = response.statusCode ?? 0;
  if (status >= 200 && status < 300) return read();
  throw responseError(status, await text(read()), response.headers["retry-after"]);
}
