import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { refusal, type Problem } from "@/lib/api/problem";
import { minutes, seconds } from "@/lib/kube/time";
import { withQuery } from "@/server/api/perform";
import { isProtected } from "@/server/auth/settings";
import type { Ask } from "@/server/features/operations";
import { decodeText } from "@/server/sources/decode-text";
import { outgoingFetch } from "@/server/sources/network/request";
import { createProgress } from "./terminal";

/** A plan reads every management cluster afresh, which is the longest that an answer takes. */
const ANSWER_WITHIN = minutes(2);
/** A request is retried long enough for a Refloat to restart and read its fleet. */
const RETRY_FOR = minutes(1);
const RETRY_STATUSES = [502, 503, 504];

/** The file is read for each request, because Kubernetes replaces a projected token as it ages. */
async function authorization({
  REFLOAT_TOKEN,
  REFLOAT_TOKEN_FILE,
}: NodeJS.ProcessEnv): Promise<Record<string, string>> {
  if (REFLOAT_TOKEN && REFLOAT_TOKEN_FILE) throw new Error("Set either REFLOAT_TOKEN or REFLOAT_TOKEN_FILE");
  const token = (REFLOAT_TOKEN_FILE ? decodeText(await readFile(REFLOAT_TOKEN_FILE)) : (REFLOAT_TOKEN ?? "")).trim();
  // fetch would quote a token that is no valid header in its error.
  if (/[^\w.~+/=-]/.test(token))
    throw new Error("The token has a space, a quote or another character that no token has");
  return token ? { authorization: `Bearer ${token}` } : {};
}

async function errorOf(server: string, response: Response): Promise<Error> {
  const { status, headers } = response;
  if (headers.get("content-type") === "application/problem+json") {
    const { title, detail } = (await response.json()) as Problem;
    return refusal(status, title, title === "Not signed in" ? `${server} needs a token. Set REFLOAT_TOKEN.` : detail);
  }
  return new Error(
    `${server} answered HTTP ${status}, and not as Refloat does. Check the URL, and that a sign-in proxy lets tokens through`,
  );
}

/** A redirect is never followed, so that the token goes nowhere else. */
async function send(server: string, path: string, headers: Record<string, string>): Promise<Response | Error> {
  const signal = AbortSignal.timeout(ANSWER_WITHIN);
  return outgoingFetch(server + path, { headers, signal }).catch((error: Error) => {
    const { message } = error.cause instanceof Error && error.cause.message ? error.cause : error;
    return new Error(`${server} does not answer: ${message}`, { cause: error });
  });
}

/** Asks a running Refloat. */
export function askServer(url: string, env = process.env): Ask {
  if (!isProtected(url) || /[?#]/.test(url))
    throw new Error("--server: expected an https URL (http only on loopback), without a password or a query");
  const server = new URL(url).href.replace(/\/$/, "");
  const progress = createProgress();
  // A first request that cannot connect has a wrong address more often than not, so it fails at once.
  let hasAnswered = false;

  async function ask(path: string): Promise<unknown> {
    const giveUpAt = Date.now() + RETRY_FOR;
    for (;;) {
      const response = await send(server, path, await authorization(env));
      const isResponse = response instanceof Response;
      if (isResponse && response.ok && response.headers.get("content-type") === "application/json") {
        hasAnswered = true;
        return response.json();
      }
      const error = isResponse ? await errorOf(server, response) : response;
      const mayPass = isResponse ? RETRY_STATUSES.includes(response.status) : hasAnswered;
      if (!mayPass || Date.now() > giveUpAt) throw error;
      progress.show(`Asking again: ${error.message}`);
      await sleep(seconds(1));
    }
  }

  return async (path, input) => {
    if (!hasAnswered) progress.show(`Asking ${server}`);
    return ask(withQuery(path, input)).finally(() => progress.clear());
  };
}
