import { ClusterStatus, replicasText, versionText } from "@/components/fleet/cluster-status";
import { Elapsed } from "@/components/fleet/elapsed";
import { useFleet } from "@/components/fleet/fleet-context";
import { clustersPath } from "@/components/paths";
import { RemedyButtons } from "@/components/remedies/remedy-buttons";
import { Disclosure, PageHeading } from "@/components/ui/headings";
import { Link, TextLink } from "@/components/ui/link";
import type { ClusterSummary } from "@/lib/api/clusters";
import { count } from "@/lib/api/words";
import type { View } from "@/server/features/queries";

export function ClusterHeading({ cluster }: { cluster: View<"cluster"> }) {
  const { summary, findings, stale, isPartial, isPaused, isPauseDiagnosed } = cluster;
  const { managementCluster, namespace, name, since, reason } = summary;
  const isExplainedBelow = stale !== undefined || findings.some(({ severity }) => severity !== "info");
  const toggle = { managementCluster, remedy: isPaused ? "resume" : "pause", object: `Cluster/${namespace}/${name}` };
  return (
    <PageHeading
      above={
        <>
          <TextLink href={clustersPath({ managementCluster })}>{managementCluster}</TextLink> / {namespace}
        </>
      }
      title={name}
      beside={
        <>
          <p className="flex flex-wrap items-center gap-x-1.5 pt-1">
            <ClusterStatus cluster={summary} />
            {since && (
              <span>
                for <Elapsed {...summary} />
              </span>
            )}
            {reason && !isExplainedBelow && <span>· {reason}</span>}
          </p>
          {!isPartial && !(isPaused && isPauseDiagnosed) && <RemedyButtons offers={[toggle]} className="ml-auto" />}
        </>
      }
    >
      {!isPartial && facts(summary)}
    </PageHeading>
  );
}

function facts(summary: ClusterSummary): string {
  const { infrastructure, controlPlaneProvider, controlPlane, workers, workerVersion } = summary;
  const machines = `${controlPlane ? `${replicasText(controlPlane)} control plane, ` : ""}${replicasText(workers)} workers`;
  const kubernetes = [controlPlaneProvider, versionText(summary)].filter(Boolean).join(" ");
  return [infrastructure, kubernetes, workerVersion && `oldest worker ${workerVersion}`, machines]
    .filter(Boolean)
    .join(" · ");
}

const OTHER_LABELS_SHOWN = 6;

/** The cluster's class, endpoint, links and labels. */
export function ClusterDetails({ cluster: { summary, clusterClass, endpoint, links } }: { cluster: View<"cluster"> }) {
  const chosen = useFleet().labels;
  const all = Object.entries(summary.labels);
  const first = chosen.flatMap((wanted) => all.filter(([key]) => key === wanted));
  const labels = [...first, ...all.filter(([key]) => !chosen.includes(key))];
  const shown = first.length + OTHER_LABELS_SHOWN;
  if (labels.length + links.length === 0 && !clusterClass && !endpoint) return null;
  return (
    <section aria-label="About this cluster" className="-mt-1 flex flex-col gap-2 text-xs wrap-anywhere text-muted">
      <div className="flex flex-wrap gap-x-5 gap-y-2 empty:hidden">
        {clusterClass && (
          <p>
            Class <code className="text-ink">{clusterClass}</code>
          </p>
        )}
        {endpoint && (
          <p>
            Endpoint <code className="text-ink select-all">{endpoint}</code>
          </p>
        )}
        {links.map(({ name, url }) => (
          <TextLink key={name} href={url} target="_blank" rel="noreferrer" className="text-ink">
            {name} <span aria-hidden>↗</span>
          </TextLink>
        ))}
      </div>
      <Labels name="Labels" labels={labels.slice(0, shown)} />
      {labels.length > shown && (
        <Disclosure summary={count(labels.length - shown, "more label")}>
          <Labels name="More labels" labels={labels.slice(shown)} />
        </Disclosure>
      )}
    </section>
  );
}

function Labels({ name, labels }: { name: string; labels: [string, string][] }) {
  if (labels.length === 0) return null;
  return (
    <ul aria-label={name} className="flex flex-wrap gap-1.5">
      {labels.map(([key, value]) => (
        <li key={key} className="flex">
          <Link
            href={clustersPath({ labelSelector: `${key}=${value}` })}
            className="min-h-6 content-center rounded-md border border-line bg-surface px-2 hover:border-line-strong"
          >
            {key}=<span className="font-medium text-ink">{value}</span>
          </Link>
        </li>
      ))}
    </ul>
  );
}
