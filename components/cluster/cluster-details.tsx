import { clustersPath } from "@/components/clusters/clusters-url";
import { useFleet } from "@/components/fleet/fleet-context";
import { Link } from "@/components/ui/link";
import type { ClusterView } from "@/lib/api/views";
import { count } from "@/lib/api/words";

const OTHER_LABELS_SHOWN = 6;

/** Whose the cluster is, and where to find it elsewhere. */
export function ClusterDetails({ cluster: { summary, clusterClass, endpoint, links } }: { cluster: ClusterView }) {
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
          <Link key={name} href={url} target="_blank" rel="noreferrer" className="text-link text-ink">
            {name} <span aria-hidden>↗</span>
          </Link>
        ))}
      </div>
      <Labels name="Labels" labels={labels.slice(0, shown)} />
      {labels.length > shown && (
        <details>
          <summary className="py-1 hover:text-ink">{count(labels.length - shown, "more label")}</summary>
          <Labels name="More labels" labels={labels.slice(shown)} />
        </details>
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
