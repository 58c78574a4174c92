// What a cloud's error is about. No condition reason is shared for this, but Go's and HTTP's own words are.
import type { Condition } from "@/lib/kube/conditions";
import { textAt } from "@/lib/kube/fields";
import { objectKey } from "@/lib/kube/identity";
import { innermostError, withoutRequestIds } from "@/lib/kube/innermost-error";
import { isFailedCall } from "../management/failed-calls";
import type { Cluster } from "../model/cluster";
import { isCredential, needsOf } from "../model/needs";
import type { Resource } from "../model/resource";

/** A number is an HTTP status only after such a word. Quotas and names have numbers too. */
const status = (codes: string) =>
  new RegExp(`\\b(?:status(?: ?code)?|got|response|http|error|code)\\W{0,3}(?:${codes})\\b`, "i");
const says = (message: string, patterns: RegExp[]) => patterns.some((pattern) => pattern.test(message));

const UNREACHABLE = [
  /dial tcp|connection re(?:fused|set)|no such host|no route to host|i\/o timeout|timeout exceeded|handshake timeout/i,
  /deadline exceeded|x509|service unavailable|bad gateway|gateway time-?out/i,
  status("50[234]"),
];
const REFUSED = [
  /unauthori[sz]ed\b|authentication (?:fail|require|error)|(?:failed|unable) to authenticate|not ?authenticated/i,
  /login fail|incorrect user name|invalid_client|authfailure|(?:expired|invalid) ?(?:client)?(?:token|credential)/i,
  status("401"),
];
const ENDPOINT = /https?:\/\/([\w.:[\]-]{1,260})|(?:dial tcp |lookup )([\w.:[\]-]{1,260}\w)/;
const DOWNLOAD = /download|\.(?:img|iso|ova|qcow2|raw)\b/i;
const NOT_FOUND = /not ?found|does not exist|no longer exists|could not be found/i;
const SERVER =
  /^(?:the )?(?:vm|instance|server|virtual ?machine)\b|^(?:VM|Instance|Server)(?:NotFound|Deleted)$|^NotFoundBy/i;
const CLOUD_RESOURCE = /^(?:the )?(?:requested )?(?:resource|(?:node ?)?pool|cluster|load ?balancer)\b/i;
/** Clouds also answer 409 when a quota, an address pool or their capacity runs out. */
export const SHORTAGE = /quota|no more ip|exhausted|not ?available|limit ?exceeded|allocation ?failed/i;
/** Without a name or a number, as in "timed out waiting for the condition", an error shows no common cause. */
const SPECIFIC = /["'\d]/;

type Report = Pick<Condition, "reason" | "message">;

/** The provider cannot work in its cloud at all. */
export interface AccessFailure {
  isUnreachable: boolean;
  /** The endpoint that does not answer, or the identity that is refused, where that is known. */
  subject?: string;
}

/** The object with which the provider signs in for this cluster. */
function identityOf({ reader, infrastructure, controlPlane }: Cluster): string | undefined {
  const needs = [infrastructure, controlPlane].flatMap((link) =>
    link?.target ? needsOf(reader, link.target.object) : [],
  );
  const identity = needs.find(isCredential);
  return identity && objectKey(identity.ref);
}

export function accessFailureIn(cluster: Cluster, holder: Resource, message = ""): AccessFailure | undefined {
  // A host's own controller or SSH port, an image server, a webhook and the workload cluster are not the cloud.
  if (holder.kind.endsWith("Host") || isFailedCall(message) || says(message, [DOWNLOAD, SHORTAGE])) return undefined;
  if (!says(message, UNREACHABLE))
    return says(message, REFUSED) ? { isUnreachable: false, subject: identityOf(cluster) } : undefined;
  const [, inUrl, dialled] = ENDPOINT.exec(message) ?? [];
  const endpoint = inUrl ?? dialled;
  if (!endpoint || endpoint.endsWith(":22") || endpoint === `${cluster.endpoint}:${cluster.endpointPort}`)
    return undefined;
  return { isUnreachable: true, subject: endpoint };
}

/** Wider than `accessFailureIn`, for a guard that had better refuse once too often. */
export const mayLackAccess = ({ reason, message = "" }: Report): boolean =>
  says(`${reason} ${message}`, [...UNREACHABLE, ...REFUSED, /unreachable|authenticat|\b(?:40[13]|503)\b/i]) &&
  !SHORTAGE.test(message);

/** Equal for the errors of different clusters that one repair would end. */
export function commonCauseOf(cluster: Cluster, holder: Resource, message = ""): string | undefined {
  const access = accessFailureIn(cluster, holder, message);
  if (access) return access.subject;
  if (!SPECIFIC.test(innermostError(message))) return undefined;
  const own = [holder.name, cluster.name, cluster.namespace];
  const general = withoutRequestIds(message).replace(/[\w.-]+/g, (word) => (own.includes(word) ? "" : word));
  // Each account has quotas of its own.
  const account = /quota|limit/i.test(message) ? (identityOf(cluster) ?? cluster.namespace) : "";
  return `${holder.kind} ${account} ${general}`;
}

/** The part of an error that says what is not found. One that only says so is about the part before it. */
function whatIsMissing({ message = "" }: Report): string | undefined {
  const parts = message.replace(/rpc error: code = \w+ desc = /g, "").split(": ");
  const at = parts.findLastIndex((part) => NOT_FOUND.test(part));
  if (at < 0) return undefined;
  const rest = parts.slice(at).join(": ");
  const isBare = rest.replace(NOT_FOUND, "").replace(/\W|\d/g, "") === "";
  return isBare ? (parts[at - 1] ?? "resource").replace(/^(?:failed|unable) to \w+ |^\w+ing /i, "") : rest;
}

export const saysServerIsGone = (report: Report): boolean =>
  SERVER.test(whatIsMissing(report) ?? "") || SERVER.test(report.reason ?? "");

/** What is not found must be this very resource. A datacenter or a credential that is not found leaves it running. */
export function saysResourceIsGone({ name, object }: Resource, report: Report): boolean {
  const missing = whatIsMissing(report) ?? "";
  const ids = [name, textAt(object, "spec.providerID")?.split("/").at(-1)];
  const namesIt = missing.split(/[^\w-]+/).some((word) => word !== "" && ids.includes(word));
  // The API server's own wording is about an object, such as a Secret of the same name.
  if (/^[\w.]{1,100} "[\w.-]{1,253}" not found|secret/i.test(missing) && !SERVER.test(missing)) return false;
  return saysServerIsGone(report) || CLOUD_RESOURCE.test(missing) || namesIt;
}
