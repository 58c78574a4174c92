import type { Severity } from "@/lib/api/vocabulary";
import { readSecret } from "@/server/auth/read-secret";
import { alertmanager } from "./alertmanager";
import type { Format } from "./format";
import { post, type Undelivered } from "./post";
import { nameOf, type AlertSettings, type ReceiverSettings } from "./settings";
import { slack } from "./slack";
import { webhook } from "./webhook";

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
