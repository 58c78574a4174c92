import { useList } from "@/components/list/use-list";
import { useView } from "@/components/live/use-view";
import { BarList, type Bar } from "@/components/ui/bar-list";
import { Icon, type IconName } from "@/components/ui/icon";
import { Pending } from "@/components/ui/notice";
import type { VersionsResult } from "@/lib/api/rollouts";
import { count } from "@/lib/api/words";
import { versionsRequest, waveList } from "./rollouts-url";

type Version = VersionsResult["versions"][number];

/** These marks are quieter than a `Status`, because an old version is less urgent than a stalled upgrade below it. */
const LOOKS: Record<Version["support"], { icon: IconName; colour?: string; words: string }> = {
  ended: { icon: "triangle", colour: "text-warning", words: "Support ended" },
  ending: { icon: "info", words: "Support ends" },
  supported: { icon: "check", words: "Supported until" },
  unknown: { icon: "question", words: "End of support unknown" },
};

function Support({ support, endOfSupport, source }: Version) {
  const { icon, colour, words } = LOOKS[support];
  return (
    <span className="inline-flex items-center gap-1.5 text-muted">
      <span className={`flex ${colour ?? ""}`}>
        <Icon name={icon} />
      </span>
      {[words, endOfSupport, source === "config" && "(configured)"].filter(Boolean).join(" ")}
    </span>
  );
}

const toBar = (row: Version): Bar => ({
  key: row.version,
  label: (
    <span className="flex flex-wrap items-center gap-x-3 text-xs">
      <span className="text-sm font-semibold tabular-nums">{row.version}</span> <Support {...row} />
    </span>
  ),
  value: row.clusters + (row.workers ?? 0),
  words: [
    row.clusters > 0 && count(row.clusters, "cluster"),
    row.workers && `workers of ${count(row.workers, "cluster")}`,
  ]
    .filter(Boolean)
    .join(" and "),
});

export function VersionChart() {
  const { url } = useList(waveList);
  const { data: view, error } = useView(versionsRequest(url), { keepPrevious: true });
  if (!view) return <Pending what="the versions" error={error} />;
  const { versions, source } = view;
  if (versions.length === 0) return null;
  return (
    <section aria-label="Clusters by Kubernetes version" className="panel my-1 flex flex-col gap-2 px-4 py-3">
      <BarList bars={versions.map(toBar)} />
      <p className="text-xs text-muted">
        Dates from{" "}
        <a href={source.url} target="_blank" rel="noreferrer" className="text-link">
          the Kubernetes project
        </a>
        , as of {source.asOf}. A vendor may support a version for longer.
      </p>
    </section>
  );
}
