import { useView } from "@/components/live/use-view";
import { CheckList } from "@/components/ui/check-list";
import { Pending } from "@/components/ui/placeholder";
import { useUrlState } from "@/components/ui/use-url-state";
import type { ClusterId } from "@/lib/api/clusters";
import { TARGET_VERSION } from "@/lib/api/vocabulary";
import { CannotSee, VerdictStatus } from "./readiness-parts";
import { TargetField } from "./target-field";
import { clusterReadinessRequest, upgradesUrl } from "./upgrades-url";

function Checks({ id, to }: { id: ClusterId; to: string }) {
  const { data: view, error } = useView(clusterReadinessRequest(id, to));
  const [cluster] = view?.clusters ?? [];
  if (!view || !cluster) return <Pending what="the checks" error={error} />;
  return (
    <>
      <VerdictStatus verdict={cluster.verdict} />
      <CheckList label="Checks" checks={cluster.checks} />
      <CannotSee lines={view.cannotSee} />
    </>
  );
}

export function ClusterUpgradeReadiness({ id, version }: { id: ClusterId; version?: string }) {
  const { state: url, setState } = useUrlState({ to: upgradesUrl.to });
  const minor = /^v?1\.(\d+)/.exec(version ?? "")?.[1];
  const to = url.to || (minor ? `v1.${Number(minor) + 1}` : "");
  return (
    <section aria-label="Upgrade readiness" className="panel flex flex-col gap-3 p-4 wrap-anywhere">
      <TargetField value={to} onChange={(to) => void setState({ to })} />
      {TARGET_VERSION.test(to) && <Checks id={id} to={to} />}
    </section>
  );
}
