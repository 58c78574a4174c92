import type { CacheReader } from "@/lib/capi/cache/cache-reader";
import { controllersIn, type Controller } from "@/lib/capi/management/controllers";
import { failingExtensionsIn, type FailingExtension } from "@/lib/capi/management/extensions";
import { isRunning, kindsOf, lastCrashOf, podsOf, whyNotRunning } from "@/lib/capi/management/installations";
import { outagesIn } from "@/lib/capi/management/outages";
import { backendOf } from "@/lib/capi/management/webhooks";
import { Resource } from "@/lib/capi/model/resource";
import { keyOf, objectKey } from "@/lib/kube/identity";
import { minutes } from "@/lib/kube/time";
import { NEEDS_CONTROLLERS } from "./categories";
import { citePod } from "./outages";
import { cite, citeConditions, defineRule, type Citation, type Detection } from "./rule";

const CORE = "cluster-api";
const REPAIR =
  "Start the extension, or repair its certificate. If no ClusterClass needs it, delete the ExtensionConfig.";

/**
 * A core controller that starts tries for a minute to discover every extension, and then exits. Its Pod is ready for
 * that minute, so the last exit tells more than the Deployment does.
 */
function citeExits(reader: CacheReader, core: Controller, since = 0): Citation[] {
  const pods = podsOf(reader, core);
  if (pods.length === 0 && core.desired > 0 && !isRunning(core)) return [cite(core.ref, "Has no available Pod")];
  return pods.flatMap((pod) => {
    const [crash, state] = [lastCrashOf(pod), whyNotRunning(pod)];
    const hasExited = crash
      ? crash.reason === "Error" && (crash.at ?? Infinity) >= since
      : state === "CrashLoopBackOff";
    if (!hasExited) return [];
    return [citePod(pod, state ?? "Has started again after it ended with an error")];
  });
}

function toDetection(reader: CacheReader, { config, conditions, since }: FailingExtension): Detection {
  const cores = controllersIn(reader).filter(({ provider }) => provider === CORE);
  const exits = cores.flatMap((core) => citeExits(reader, core, since));
  const seen = { object: config, since, evidence: [...citeConditions(config, conditions), ...exits] };
  if (exits.length === 0) {
    return {
      ...seen,
      severity: "warning",
      nonBlocking: true,
      summary: `The runtime extension ${config.name} does not answer`,
      advice: `${REPAIR} Until then its hooks and patches may fail. Do not restart or upgrade the core controller: it exits if it cannot discover every extension.`,
    };
  }
  return {
    ...seen,
    summary: `The runtime extension ${config.name} does not answer, so the core controller keeps exiting`,
    advice: `${REPAIR} The core controller must discover every extension before it starts. Until then the status of all clusters is frozen.`,
    blocks: cores.map(({ object }) => new Resource(object)),
    marksUnknown: kindsOf(reader, CORE),
  };
}

export const extensionDown = defineRule({
  id: "extension-down",
  scope: "management",
  severity: "critical",
  category: "provider",
  explains: ["provider-down", "webhook-down", "unreadable", ...NEEDS_CONTROLLERS],
  tenantSummary: "A runtime extension is down, so the status of its clusters is frozen",
  freezes: true,
  patience: minutes(5),
  detect(reader) {
    const failing = failingExtensionsIn(reader);
    if (failing.length === 0) return [];
    const down = outagesIn(reader).map(({ object }) => objectKey(object));
    // An extension that is installed as a provider, and has stopped, is that provider's finding.
    const isStoppedProvider = ({ service }: FailingExtension) => {
      const deployment = service && backendOf(reader, service).deployment;
      return deployment !== undefined && down.includes(keyOf(deployment));
    };
    return failing.filter((extension) => !isStoppedProvider(extension)).map((it) => toDetection(reader, it));
  },
});
