import http from "node:http";
import https from "node:https";
import { toJson } from "@/lib/api/json";
import type { Severity } from "@/lib/api/vocabulary";
import { textAt } from "@/lib/kube/fields";
import { seconds } from "@/lib/kube/time";
import { readSecret } from "@/server/auth/secrets";
import { Deadline } from "@/server/sources/deadline";
import { createAgent } from "@/server/sources/live/connection";
import { environmentProxy } from "@/server/sources/live/kubeconfig/environment-proxy";
import { alertmanager } from "./alertmanager";
import { webhook, type Format } from "./format";
import { nameOf, type AlertSettings, type ReceiverSettings } from "./settings";
import { slack } from "./slack";

const DEADLINE = seconds(5);

/** Its cause never has the URL, which for Slack is the credential. */
interface Undelivered {
  cause: string;
  /** The same request would fare no better. */
  isFinal?: boolean;
  retryAfter?: number;
}

/** Not `fetch`, which ignores HTTPS_PROXY and refuses a user in the URL. Follows no redirect, and never rejects. */
async function post(url: URL, token: string | undefined, body: unknown): Promise<Undelivered | undefined> {
  const signal = Deadline.signal(DEADLINE);
  const agent = createAgent({ server: url.origin, proxyUrl: environmentProxy(url, process.env) }, signal);
  const headers = {
    "content-type": "application/json",
    "user-agent": "refloat",
    ...(token && { authorization: `Bearer ${token}` }),
  };
  try {
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      signal.addEventListener("abort", reject);
      const request = (url.protocol === "https:" ? https : http).request(
        url,
        { method: "POST", headers, agent },
        resolve,
      );
      request.on("error", reject).end(toJson(body));
    });
    const { statusCode: status = 0 } = response.destroy();
    if (status >= 200 && status < 300) return undefined;
    return {
      cause: `it answered ${status} ${http.STATUS_CODES[status] ?? ""}`.trim(),
      isFinal: status < 500 && status !== 408 && status !== 429,
      retryAfter: seconds(Number(response.headers["retry-after"]) || 0),
    };
  } catch (error) {
    if (signal.aborted) return { cause: `it did not answer within ${DEADLINE / 1000} s` };
    return { cause: `it could not be reached (${textAt(error, "code") ?? textAt(error, "message")})` };
  } finally {
    agent.destroy();
  }
}

export interface Receiver {
  name: string;
  format: Format;
  minSeverity: Severity;
  labelSelector?: string;
  /** Its interval. */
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
        .catch((error: Error) => ({ cause: error.message })),
  };
}

/** Rejects if a URL or a token cannot be read, so that a mistake shows at the start and not at the first incident. */
export const openReceivers = ({ receivers }: AlertSettings): Promise<Receiver[]> =>
  Promise.all(receivers.map(openReceiver));
