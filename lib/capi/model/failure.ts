import { asText, fieldsAt } from "@/lib/kube/fields";
import { groupOf, type ObjectRef } from "@/lib/kube/identity";
import type { KubeObject } from "@/lib/kube/object";

const PATHS = ["status", "status.deprecated.v1beta1"] as const;

export interface Failure {
  reason?: string;
  message?: string;
  /** The path of the map that holds the two fields. */
  path: (typeof PATHS)[number];
  /** Core copies a failure upward and never unsets it. The message is the only record of where it came from. */
  copiedFrom?: ObjectRef;
  /** The message as its source wrote it. */
  cause: string;
}

const COPIED = /^Failure detected from referenced resource (\S+), Kind=(\w+) with name "([^"]+)":\s*/;

export function readFailure(object: KubeObject): Failure | undefined {
  for (const path of PATHS) {
    const fields = fieldsAt(object, path);
    const [reason, message] = [asText(fields?.failureReason), asText(fields?.failureMessage)];
    if (!reason && !message) continue;
    const [prefix = "", apiVersion, kind, name] = COPIED.exec(message ?? "") ?? [];
    const namespace = object.metadata.namespace ?? "";
    const copiedFrom = apiVersion && kind && name ? { group: groupOf(apiVersion), kind, namespace, name } : undefined;
    return { reason, message, path, copiedFrom, cause: message?.slice(prefix.length) || (reason ?? "") };
  }
  return undefined;
}
