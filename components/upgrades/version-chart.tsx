import { useView } from "@/components/live/use-view";
import { BarList, type Bar } from "@/components/report/bar-list";
import { Pending } from "@/components/ui/placeholder";
import { Section } from "@/components/ui/section";
import { Status } from "@/components/ui/status";
import { useUrlState } from "@/components/ui/use-url-state";
import type { VersionsResult } from "@/lib/api/upgrades";
import { count } from "@/lib/api/words";
import { upgradesUrl, versionsRequest } from "./upgrades-url";

type Version = VersionsResult["versions"][number];

function Support({ support, endOfSupport, source }: Version) {
  const date = `${endOfSupport}${source === "config" ? " (configured)" : ""}`;
  if (support === "unknown") return <Status tone="unknown">End of support unknown</Status>;
  if (support === "ended") return <Status tone="warning">{`Support ended ${date}`}</Status>;
  if (support === "ending") return <Status tone="info">{`Support ends ${date}`}</Status>;
  return <span className="text-muted">Supported until {date}</span>;
}

const toBar = (row: Version): Bar => ({
  key: row.version,
  label: (
    <span className="flex flex-wrap items-center gap-x-3 text-xs">
      <span className="text-sm font-semibold tabular-nums">{row.version}</span> <Support {...row} />
    </span>
  ),
  value: row.clusters,
  words: count(row.clusters, "cluster"),
});

export function VersionChart() {
  const { state: url } = useUrlState(upgradesUrl);
  const { data: view, error } = useView(versionsRequest(url), { keepPrevious: true });
  if (!view) return <Pending what="the versions" error={error} />;
  const { versions, source } = view;
  if (versions.length === 0) return null;
  return (
    <Section title="Clusters by Kubernetes version">
      <div className="panel flex flex-col gap-2 px-4 py-3">
        <BarList bars={versions.map(toBar)} />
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
