import { clusterPath } from "@/components/cluster/cluster-url";
import { useView } from "@/components/live/use-view";
import { CheckList } from "@/components/ui/check-list";
import { FilterLink } from "@/components/ui/filter-link";
import { Notice } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import { Empty, Pending } from "@/components/ui/placeholder";
import { useUrlState } from "@/components/ui/use-url-state";
import type { ClusterReadiness } from "@/lib/api/rollouts";
import { TARGET_VERSION, VERDICTS } from "@/lib/api/vocabulary";
import { count } from "@/lib/api/words";
import { ClusterCell } from "./cluster-cell";
import { CannotSee, VERDICT_LOOKS, VerdictStatus } from "./readiness-parts";
import { TargetField } from "./target-field";
import { fleetReadinessRequest, ROWS_PER_PAGE, upgradesUrl } from "./upgrades-url";

function ReadinessLine({ cluster }: { cluster: ClusterReadiness }) {
  const passed = cluster.checks.filter(({ result }) => result === "passed");
  const others = cluster.checks.filter(({ result }) => result !== "passed");
  return (
    <li className="grid grid-cols-[6rem_minmax(0,1fr)] items-start gap-x-4 gap-y-1.5 px-4 py-2.5 lg:grid-cols-[6rem_11rem_5rem_minmax(0,1fr)]">
      <VerdictStatus verdict={cluster.verdict} />
      <ClusterCell id={cluster} />
      <span className="wrap-anywhere text-muted max-lg:col-span-2">{cluster.version}</span>
      <div className="flex flex-col gap-1 max-lg:col-span-2">
        {others.length > 0 && <CheckList label={`What ${cluster.name} does not pass`} checks={others} />}
        {passed.length > 0 && (
          <details>
            <summary className="w-fit py-0.5 text-xs text-muted hover:text-ink">
              {count(passed.length, "check")} passed
            </summary>
            <CheckList label={`What ${cluster.name} passes`} checks={passed} />
          </details>
        )}
      </div>
    </li>
  );
}

function Verdicts() {
  const { state: url, linkTo } = useUrlState(upgradesUrl);
  // Without `keepPrevious`, lest a verdict for one version stand under the name of another.
  const { data: view, error } = useView(fleetReadinessRequest(url));
  if (!view) return <Pending what="the checks" error={error} />;
  const { clusters, verdicts, unread, cannotSee, offset, total } = view;
  return (
    <>
      {unread.map(({ managementCluster, problem }) => (
        <Notice key={managementCluster} tone="warning" title={`${managementCluster} may have more clusters:`}>
          {problem}
        </Notice>
      ))}
      <div role="group" aria-label="Verdict" className="flex flex-wrap gap-1">
        {[null, ...VERDICTS].map((verdict) => (
          <FilterLink
            key={verdict ?? "all"}
            link={linkTo({ verdict, offset: null })}
            isChosen={verdict === url.verdict}
            amount={verdict ? verdicts[verdict] : VERDICTS.reduce((sum, each) => sum + verdicts[each], 0)}
          >
            {verdict ? VERDICT_LOOKS[verdict].word : "All"}
          </FilterLink>
        ))}
      </div>
      {total === 0 ? (
        <Empty>No cluster matches.</Empty>
      ) : (
        <ul aria-label={`Readiness for ${view.to}`} className="panel divide-y divide-line overflow-hidden">
          {clusters.map((cluster) => (
            <ReadinessLine key={clusterPath(cluster)} cluster={cluster} />
          ))}
        </ul>
      )}
      <Pager label="Pages" offset={offset} total={total} size={ROWS_PER_PAGE} linkTo={(offset) => linkTo({ offset })} />
      <CannotSee lines={cannotSee} />
    </>
  );
}

export function ReadinessTab() {
  const { state: url, setState } = useUrlState(upgradesUrl);
  return (
    <>
      <TargetField value={url.to} onChange={(to) => void setState({ to, offset: null })} />
      {TARGET_VERSION.test(url.to) ? (
        <Verdicts />
      ) : (
        <Empty>Give a version, to see which clusters are ready for it.</Empty>
      )}
    </>
  );
}
