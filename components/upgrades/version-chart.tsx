import { useView } from "@/components/live/use-view";
import { Pending } from "@/components/ui/placeholder";
import { Section } from "@/components/ui/section";
import { Status } from "@/components/ui/status";
import { useUrlState } from "@/components/ui/use-url-state";
import type { VersionsResult } from "@/lib/api/upgrades";
import { count } from "@/lib/api/words";
import { upgradesUrl, versionsRequest } from "./upgrades-url";

type Version = VersionsResult["versions"][number];

const BARS: Record<Version["support"], string> = {
  ended: "fill-critical",
  ending: "fill-warning",
  supported: "fill-accent",
  unknown: "fill-muted",
};

function Support({ version: { support, endOfSupport, source } }: { version: Version }) {
  const date = `${endOfSupport}${source === "config" ? " (configured)" : ""}`;
  if (support === "unknown") return <Status tone="unknown">End of support unknown</Status>;
  if (support === "ended") return <span className="font-medium text-critical">Support ended {date}</span>;
  if (support === "ending") return <span className="font-medium text-warning">Support ends {date}</span>;
  return <span className="text-muted">Supported until {date}</span>;
}

export function VersionChart() {
  const { state: url } = useUrlState(upgradesUrl);
  const { data: view, error } = useView(versionsRequest(url), { keepPrevious: true });
  if (!view) return <Pending what="the versions" error={error} />;
  const { versions, source } = view;
  if (versions.length === 0) return null;
  const most = Math.max(...versions.map(({ clusters }) => clusters));
  return (
    <Section title="Clusters by Kubernetes version">
      <div className="panel flex flex-col gap-2 px-4 py-3">
        <ul className="flex flex-col gap-1.5">
          {versions.map((row) => (
            <li
              key={row.version}
              className="grid grid-cols-[4rem_minmax(0,1fr)] items-center gap-x-3 sm:grid-cols-[4rem_minmax(0,1fr)_17rem]"
            >
              <span className="font-semibold">{row.version}</span>
              <span className="flex items-center gap-2">
                <svg aria-hidden className="h-3 min-w-0 grow">
                  <rect width={`${(100 * row.clusters) / most}%`} height="100%" rx={2} className={BARS[row.support]} />
                </svg>
                <span className="w-24 shrink-0 text-xs tabular-nums">{count(row.clusters, "cluster")}</span>
              </span>
              <span className="text-xs max-sm:col-start-2 sm:text-right">
                <Support version={row} />
              </span>
            </li>
          ))}
        </ul>
        <p className="text-xs text-muted">
          Dates from{" "}
          <a href={source.url} rel="noreferrer" className="text-link">
            the Kubernetes project
          </a>
          , as of {source.asOf}. A vendor may support a version for longer.
        </p>
      </div>
    </Section>
  );
}
