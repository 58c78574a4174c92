// Alertmanager's v2 API. An alert is known by its labels, so only what is stable about a finding is a label.
import type { Finding } from "@/lib/api/findings";
import { listNames } from "@/lib/api/words";
import { parseDisplayName } from "@/lib/kube/identity";
import { days, minutes, timestamp } from "@/lib/kube/time";
import type { AlertChange } from "./change";
import { linkTo, type Format, type SendContext } from "./format";

/** Alertmanager resolves what is not renewed. Refloat's death must end the heartbeat, and not look like a repair. */
const LIFETIME = days(1);
const MISSED_HEARTBEATS = 4;
/** An end that lies ahead of Alertmanager's clock would be merged with the later one, and so ignored. */
const CLOCK_SKEW = minutes(1);

export function alertmanager(ownLabels: Record<string, string> = {}): Format {
  /** The labels are those of `known`. */
  function toAlert(
    known: Finding,
    finding: Finding,
    status: AlertChange["status"] | "replaced",
    { now, url }: SendContext,
  ) {
    const { id, rule, severity, managementCluster } = known;
    const { object, summary, advice, runbook, clusters, stale } = finding;
    const past = now - CLOCK_SKEW;
    return {
      labels: {
        ...ownLabels,
        alertname: "RefloatFinding",
        finding: id,
        rule,
        severity,
        management_cluster: managementCluster,
        namespace: parseDisplayName(known.object)?.namespace || undefined,
      },
      annotations: {
        summary,
        description: advice,
        runbook_url: runbook,
        object,
        clusters: listNames(clusters) || undefined,
        stale: stale ? "true" : undefined,
        ending: status === "firing" ? undefined : status,
      },
      startsAt: timestamp(Math.min(Date.parse(finding.since), past)),
      endsAt: timestamp(status === "firing" ? now + LIFETIME : past),
      generatorURL: linkTo(finding, url),
    };
  }

  return {
    endpoint: (url) =>
      Object.assign(url, { pathname: url.pathname.replace(/(\/api\/v2(\/alerts)?)?(?<!\/)\/*$/, "/api/v2/alerts") }),
    batchSize: 200,
    repeatEvery: minutes(1),
    defaultHeartbeat: minutes(1),
    changes: (changes, context) =>
      changes.flatMap(({ status, finding, told = finding }) => {
        if (status !== "firing" || told.severity === finding.severity) return toAlert(told, finding, status, context);
        // A new severity is a new alert, so that it is routed anew.
        return [toAlert(finding, finding, status, context), toAlert(told, told, "replaced", context)];
      }),
    heartbeat: (interval, { now, url }) => [
      {
        labels: { ...ownLabels, alertname: "RefloatHeartbeat", severity: "none" },
        annotations: { summary: "Refloat is alive. Route this to something that pages when it stops." },
        startsAt: timestamp(now - CLOCK_SKEW),
        endsAt: timestamp(now + MISSED_HEARTBEATS * interval),
        generatorURL: url,
      },
    ],
  };
}
