import { listAt, numberAt, textAt } from "@/lib/kube/fields";
import type { ReadFailure, ReadProblem } from "@/lib/kube/sync-status";
import { seconds } from "@/lib/kube/time";

const MAX_MESSAGE_LENGTH = 1000;

export class ApiError extends Error {
  constructor(
    readonly failure: ReadFailure,
    message: string,
    /** Absent if the server never answered. */
    readonly status?: number,
    /** How long the server asked us to wait, in milliseconds. */
    readonly retryAfter = 0,
  ) {
    super(message.trim().slice(0, MAX_MESSAGE_LENGTH));
  }
}

/** etcd has compacted away the version that a request or its `continue` token names. */
export const isExpired = (error: unknown): boolean => error instanceof ApiError && error.status === 410;

/** The server has not reached the version that a request names, as after a restore from backup. */
export const isTooLargeResourceVersion = (error: unknown): boolean =>
  error instanceof ApiError && error.message.includes("Too large resource version");

function failureOf(status: number, message: string): ReadFailure {
  if (message.includes("conversion webhook for")) return "conversion-webhook";
  if (status === 401) return "unauthorized";
  if (status === 403) return message.includes('"system:anonymous"') ? "unauthorized" : "forbidden";
  // What a load balancer says when nothing stands behind it.
  return status === 502 ? "unreachable" : "error";
}

/** From a Status object, as in a watch's ERROR event. */
export function statusError(body: unknown, status = numberAt(body, "code") ?? 500, retryAfter?: number): ApiError {
  const message = textAt(body, "message") ?? `HTTP ${status}`;
  const wait = retryAfter || (numberAt(body, "details.retryAfterSeconds") ?? 0);
  return new ApiError(failureOf(status, message), message, status, seconds(wait));
}

export function responseError(status: number, text: string, retryAfter: string | undefined): ApiError {
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch {
    // Health checks and unknown paths answer in plain text. Of a health check, only the failed lines matter.
    const words = text.match(/^\[-\].*/gm)?.join("; ") ?? text.trim();
    body = words && !words.startsWith("<") ? { message: `HTTP ${status}: ${words}` } : undefined;
  }
  return statusError(body, status, Number(retryAfter));
}

const TLS_CODE = /CERT|SSL|TLS|^EPROTO$|^UNABLE_TO_|^INVALID_(CA|PURPOSE)$/;

export function transportError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  const code = textAt(error, "code") ?? "";
  // A host with several addresses fails with an AggregateError, which has no message of its own.
  const message = textAt(error, "message") ?? textAt(listAt(error, "errors")[0], "message") ?? code;
  if (TLS_CODE.test(code)) return new ApiError("tls", message);
  if (code === "ERR_INVALID_CHAR") return new ApiError("credentials", message);
  return new ApiError(code === "ETIMEDOUT" ? "timeout" : "unreachable", message);
}

export const asApiError = (error: unknown): ApiError =>
  error instanceof ApiError ? error : new ApiError("error", textAt(error, "message") ?? String(error));

export interface RequestFailure {
  failure: ReadFailure;
  message: string;
  /** The HTTP status, if the server answered. */
  status?: number;
}

export const NO_CLUSTER_API: RequestFailure = {
  failure: "no-cluster-api",
  message: "the server has no clusters.cluster.x-k8s.io resource",
};

/**
 * The problem after one more failure. Its times stay put, and so do its words while the cause is the same:
 * they often hold a port or a version that differs on each try, and every change re-diagnoses the management cluster.
 */
export function nextProblem(
  previous: ReadProblem | undefined,
  { failure: cause, message }: RequestFailure,
  first: Pick<ReadProblem, "since" | "lastReadAt">,
): ReadProblem {
  return previous?.cause === cause ? previous : { ...(previous ?? first), cause, message };
}
