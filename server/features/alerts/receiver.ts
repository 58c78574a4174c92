import { STATUS_CODES, type IncomingMessage } from "node:http";
import { toJson } from "@/lib/api/json";
import type { Severity } from "@/lib/api/vocabulary";
import { textAt } from "@/lib/kube/fields";
import { seconds } from "@/lib/kube/time";
import { readSecret } from "@/server/auth/secrets";
import { Deadline } from "@/server/sources/deadline";
import { sendRequest } from "@/server/sources/network/request";
import { alertmanager } from "./alertmanager";
import { webhook, type Format } from "./format";
import { nameOf, type AlertSettings, type ReceiverSettings } from "./settings";
import { slack } from "./slack";

/** A request may take as long as Prometheus waits for Alertmanager. */
const DEADLINE = seconds(10);

/** A request that a receiver did not take. Its cause never has the URL, which for Slack is the credential. */
export interface Undelivered {
  cause: string;
  /**
   * `unavailable`: no other request would have fared better. `refused`: a smaller one, or one with other alerts, might
   * have. `unanswered`: the receiver may have taken it.
   */
  kind: "unavailable" | "refused" | "unanswered";
  /** The same request would fare no better. */
  isFinal?: boolean;
  retryAfter?: number;
}

/** These are about the URL, the token or the receiver's load. A firewall that dislikes a text answers 403. */
const UNAVAILABLE = [401, 404, 405, 407, 408, 410, 429, 502, 503];
const GATEWAY_TIMEOUT = 504;
const CONNECTION_LOST = ["ECONNRESET", "EPIPE"];

function failureOf({ statusCode: status = 0, headers }: IncomingMessage): Undelivered | undefined {
  if (status >= 200 && status < 300) return undefined;
  const isUnavailable = status < 400 || UNAVAILABLE.includes(status);
  return {
    cause: `it answered ${status} ${STATUS_CODES[status] ?? ""}`.trim(),
    kind: isUnavailable ? "unavailable" : status === GATEWAY_TIMEOUT ? "unanswered" : "refused",
    isFinal: status < 500 && status !== 408 && status !== 429,
    retryAfter: seconds(Number(headers["retry-after"]) || 0),
  };
}

/** Sends one request, and says why it failed, if it did. Never rejects. */
async function post(url: URL, token: string | undefined, body: unknown): Promise<Undelivered | undefined> {
  const signal = Deadline.signal(DEADLINE);
  const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
  try {
    const request = { method: "POST", headers, body: toJson(body), signal };
    return await sendRequest(url, request, (response) => Promise.resolve(failureOf(response.destroy())));
  } catch (error) {
    if (signal.aborted) return { kind: "unanswered", cause: `it did not answer within ${DEADLINE / 1000} s` };
    const code = textAt(error, "code") ?? textAt(error, "message") ?? "";
    if (CONNECTION_LOST.includes(code)) return { kind: "unanswered", cause: `it closed the connection (${code})` };
    return { kind: "unavailable", cause: `it could not be reached (${code})` };
  }
}

export interface Receiver {
  name: string;
  format: Format;
  minSeverity: Severity;
  labelSelector?: string;
  /** The interval between heartbeats. */
  heartbeat?: number;
  /** Tries once, and never rejects. */
  send(body: unknown): Promise<Undelivered | undefined>;
}

async function openReceiver(settings: ReceiverSettings, index: number): Promise<Receiver> {
  const key = `alerts.receivers[${index}]`;
  const format = { alertmanager: alertmanager(settings.labels), slack, webhook }[settings.type];

  // Read for each request, so that a rotated Secret needs no restart.
  async function readAddress(): Promise<{ url: URL; token?: string }> {
    const text = settings.url ?? (await readSecret(`${key}.url`, { file: settings.urlFile, env: settings.urlEnv }));
    const url = URL.parse(text ?? "");
    if (!url || !/^https?:$/.test(url.protocol))
      throw new Error(`${key}: expected a URL that starts with http:// or https://`);
    const token = await readSecret(`${key}.token`, { file: settings.tokenFile, env: settings.tokenEnv });
    if (token && /[^!-~]/.test(token)) throw new Error(`${key}: expected a token of one word, without "Bearer"`);
    return { url: format.endpoint?.(url) ?? url, token };
  }

  await readAddress();
  return {
    name: nameOf(settings),
    format,
    minSeverity: settings.minSeverity,
    labelSelector: settings.labelSelector,
    heartbeat: (settings.heartbeat ?? format.defaultHeartbeat) || undefined,
    send: (body) =>
      readAddress()
        .then(({ url, token }) => post(url, token, body))
        .catch((error: Error) => ({ kind: "unavailable", cause: error.message })),
  };
}

/** Rejects if a URL or a token cannot be read, so that a mistake shows at the start and not at the first incident. */
export const openReceivers = ({ receivers }: AlertSettings): Promise<Receiver[]> =>
  Promise.all(receivers.map(openReceiver));
