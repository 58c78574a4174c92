// The API server words a failed call to a webhook in a fixed way, and nothing but those words names the webhook.
import { fieldsAt, listAt, textAt } from "@/lib/kube/fields";
import { refTo, type ObjectRef } from "@/lib/kube/identity";
import { MUTATING_WEBHOOKS, SERVICE, VALIDATING_WEBHOOKS } from "@/lib/kube/kinds";
import type { CacheReader } from "../cache/cache-reader";
import { serviceOf } from "./webhooks";

const ADMISSION = /failed calling webhook \\?"([\w.-]{1,253})\\?"/;
const CONVERSION = /conversion webhook for \S{1,320}, Kind=\w{1,63} failed: Post/;
const SERVICE_URL = /https:\/\/([a-z0-9-]{1,63})\.([a-z0-9-]{1,63})\.svc[:/]/;
const CONFIGURATIONS = [VALIDATING_WEBHOOKS, MUTATING_WEBHOOKS];

export const isFailedCall = (message = ""): boolean => ADMISSION.test(message) || CONVERSION.test(message);

/** Either may be absent: a webhook may be reached by URL, and its configuration may not be visible. */
export interface CalledWebhook {
  service?: ObjectRef;
  definedIn?: ObjectRef;
}

/** Nothing if the management cluster has no such webhook: it has been removed, or is a workload cluster's. */
export function webhookCalledIn(reader: CacheReader, message: string): CalledWebhook | undefined {
  const [, name, namespace] = SERVICE_URL.exec(message) ?? [];
  const service = name && namespace ? { group: SERVICE.group, kind: SERVICE.kind, namespace, name } : undefined;
  const [, called] = ADMISSION.exec(message) ?? [];
  if (!called) return { service };
  for (const configuration of CONFIGURATIONS.flatMap((kind) => reader.ofKind(kind))) {
    const webhook = listAt(configuration, "webhooks").find((listed) => textAt(listed, "name") === called);
    if (webhook) return { service: serviceOf(fieldsAt(webhook, "clientConfig")), definedIn: refTo(configuration) };
  }
  return CONFIGURATIONS.every((kind) => reader.visibility(kind, "") === "listed") ? undefined : { service };
}
