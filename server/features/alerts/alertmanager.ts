// Alertmanager's v2 API. An alert is known by its labels, so only what is stable about a finding is a label.
import { clusterIdOf } from "@/lib/api/cluster-id";
import { describeImpact } from "@/lib/api/finding-words";
import { listNames } from "@/lib/api/words";
import { parseDisplayName } from "@/lib/kube/identity";
import { days, minutes, timestamp } from "@/lib/kube/time";
import { isRelabelled, type Alert, type AlertChange } from "./alert";
import { linkTo, type Format, type SendContext } from "./format";

/** Alertmanager resolves what is not renewed. Refloat's death must end the heartbeat, and not look like a repair. */
const LIFETIME = days(1);
const MISSED_HEARTBEATS = 4;
/** An end that lies ahead of Alertmanager's clock would be merged with the later one, and so ignored. */
const CLOCK_SKEW = minutes(1);

const RESERVED = new Set(["alertname", "finding", "rule", "severity", "management_cluster", "namespace", "cluster"]);

const asName = (text: string): string => text.replace(/\W/g, "_");

/** `example.com/env` becomes `example_com_env`. A name that is taken or invalid gets the prefix of kube-state-metrics. */
function labelNameOf(key: string): string {
  const name = asName(key);
  return RESERVED.has(name) || /^\d/.test(name) ? `label_${name}` : name;
}

export function alertmanager(ownLabels: Record<string, string> = {}): Format {
  /** The labels are those of `known`. */
  function toPostableAlert(
    known: Alert,
    finding: Alert,
    status: AlertChange["status"] | "replaced",
    { now, url }: SendContext,
  ) {
    const { id, rule, severity, managementCluster, subject } = known;
    const { object, summary, advice, runbook, clusters, stale, evidence } = finding;
    const past = now - CLOCK_SKEW;
    return {
      labels: {
        // A receiver's own label of this name stays, because routes may rest on it.
        cluster: clusterIdOf(managementCluster, subject?.cluster).name || undefined,
        ...ownLabels,
        ...Object.fromEntries(Object.entries(subject?.labels ?? {}).map(([key, value]) => [labelNameOf(key), value])),
        alertname: "RefloatFinding",
        finding: id,
        rule,
        severity,
        management_cluster: managementCluster,
        namespace: parseDisplayName(known.object)?.namespace || undefined,
      },
      annotations: {
        ...Object.fromEntries(
          (subject?.links ?? []).map(({ name, url }) => [`link_${asName(name).toLowerCase()}`, url]),
        ),
        summary,
        impact: describeImpact(finding, now) || undefined,
        evidence: evidence[0]?.detail,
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
    routesByLabels: true,
    repeatEvery: minutes(1),
    defaultHeartbeat: minutes(1),
    changes: (changes, context) =>
      changes.flatMap(({ status, finding, told = finding }) => {
        const isSame = told.severity === finding.severity && !isRelabelled(told, finding);
        if (status !== "firing" || isSame) return toPostableAlert(told, finding, status, context);
        // A new severity, cluster or team makes a new alert, so that it is routed anew.
        return [toPostableAlert(finding, finding, status, context), toPostableAlert(told, told, "replaced", context)];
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
    probe: () => [],
  };
}
