import http from "node:http";
import https from "node:https";
import { toJson } from "@/lib/api/json";
import { textAt } from "@/lib/kube/fields";
import { seconds } from "@/lib/kube/time";
import { Deadline } from "@/server/sources/deadline";
import { createAgent } from "@/server/sources/live/client/agent";
import { environmentProxy } from "@/server/sources/live/kubeconfig/environment-proxy";

const DEADLINE = seconds(5);

/** Its cause never has the URL, which for Slack is the credential. */
export interface Undelivered {
  cause: string;
  /** The same request would fare no better. */
  isFinal?: boolean;
  retryAfter?: number;
}

/** Not `fetch`, which ignores HTTPS_PROXY and refuses a user in the URL. Follows no redirect, and never rejects. */
export async function post(url: URL, token: string | undefined, body: unknown): Promise<Undelivered | undefined> {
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
