import { isFields } from "@/lib/kube/fields";
import { EVENT } from "@/lib/kube/kinds";
import type { KubeObject } from "@/lib/kube/object";
import { timestamp } from "@/lib/kube/time";
import { requestFor, tookEffect, type Write } from "@/lib/kube/writes";
import { FIELD_MANAGER } from "@/lib/remedies/step";
import type { ImpersonatedUser, WriteResult } from "@/server/sources/source";
import type { ApiClient } from "./client/api-client";
import { asApiError, type ApiError } from "./client/api-error";
import { acceptFor, pathOf } from "./reflector/collection";

const MAX_EVENT_MESSAGE = 1000;

/** The API server answers these before it stores anything. Any other, such as 408 or 499, may be a proxy that gave up. */
const REFUSALS = [400, 401, 403, 404, 405, 406, 410, 413, 415, 422, 429];

/** Silence, a broken connection and most other answers leave open whether the server stored the write. */
function changedNothing({ status, failure, message }: ApiError): boolean {
  if (status !== undefined)
    return REFUSALS.includes(status) || /failed calling webhook|admission webhook \S+ denied/.test(message);
  return failure === "credentials" || /^(connect|getaddrinfo) E[A-Z_]+/.test(message);
}

/** An admission webhook or policy may answer 403 too, and would refuse anybody. */
const isDeniedByRbac = ({ status, message }: ApiError): boolean =>
  status === 403 && /\bcannot (patch|delete|impersonate) resource\b/.test(message);

export async function sendWrite(
  client: ApiClient,
  write: Write,
  { dryRun, as, deadline }: { dryRun: boolean; as?: ImpersonatedUser; deadline: number },
): Promise<WriteResult> {
  const { patch, kind } = write;
  const request = requestFor(write);
  try {
    const answer = await client.json({
      ...request,
      // A DELETE that has a body takes its options from there alone, and would ignore the query's dryRun.
      body: dryRun && !patch ? { ...request.body, dryRun: ["All"] } : request.body,
      query: {
        ...(dryRun && { dryRun: "All" }),
        ...(patch && { fieldManager: FIELD_MANAGER, fieldValidation: "Strict" }),
      },
      headers: { accept: acceptFor(kind, "object") },
      as,
      deadline,
    });
    if (!patch || (isFields(answer) && tookEffect(patch, answer))) return { state: "written" };
    return { state: "rejected", message: "the server accepted the patch, but the object it returned lacks the change" };
  } catch (thrown) {
    const error = asApiError(thrown);
    const state = error.status === 409 ? "conflict" : changedNothing(error) ? "rejected" : "unknown";
    return { state, message: error.message, ...(isDeniedByRbac(error) && { isForbidden: true }) };
  }
}

export async function announce(client: ApiClient, about: KubeObject, message: string, deadline: number): Promise<void> {
  const { name, namespace, uid } = about.metadata;
  const now = timestamp(Date.now() + client.clock.skew);
  const body = {
    metadata: { generateName: "refloat-" },
    involvedObject: { apiVersion: about.apiVersion, kind: about.kind, namespace, name, uid },
    type: "Normal",
    reason: "RefloatRemedy",
    message: message.slice(0, MAX_EVENT_MESSAGE),
    source: { component: FIELD_MANAGER },
    count: 1,
    firstTimestamp: now,
    lastTimestamp: now,
  };
  // Events about cluster-scoped objects belong in the default namespace.
  await client.json({
    method: "POST",
    path: pathOf({ kind: EVENT, namespace: namespace ?? "default" }),
    body,
    deadline,
  });
}
