import { isMoveBlocked } from "@/lib/api/checks";
import { useFleet } from "@/components/fleet/fleet-context";
import { useView } from "@/components/live/use-view";
import { CheckList } from "@/components/ui/check-list";
import { Pending } from "@/components/ui/placeholder";
import { Status } from "@/components/ui/status";
import { useUrlState } from "@/components/ui/use-url-state";
import type { ReadinessView } from "@/lib/api/views";
import { count } from "@/lib/api/words";
import { LeftBehind } from "./left-behind";
import { readinessRequest, readinessUrl, type NamespaceRef } from "./moves-url";

export function Readiness(place: NamespaceRef) {
  const { state, setState } = useUrlState(readinessUrl);
  const { data: view, error } = useView(readinessRequest(place, state.target));
  const others = useFleet().managementClusters.flatMap(({ name }) => (name === place.managementCluster ? [] : name));
  const targets = new Set([...others, ...(state.target ? [state.target] : [])]);
  return (
    <section aria-label="Move readiness" className="panel flex flex-col gap-3 p-4 wrap-anywhere">
      <div className="flex flex-wrap items-center justify-between gap-2">
        {view && <Verdict view={view} />}
        {targets.size > 0 && (
          <select
            name="target"
            aria-label="Target"
            value={state.target ?? ""}
            onChange={(event) => void setState({ target: event.target.value || null })}
            className="control ml-auto w-full sm:w-56"
          >
            <option value="">Choose a target…</option>
            {[...targets].map((name) => (
              <option key={name} value={name}>{`To ${name}`}</option>
            ))}
          </select>
        )}
      </div>
      {view === undefined && <Pending what="the checks" error={error} />}
      {view === null && (
        <p>No cluster is visible in this namespace, or the target is not another management cluster.</p>
      )}
      {view && (
        <>
          <p className="text-muted">
            {`clusterctl moves a whole namespace. From ${view.namespace} in ${view.managementCluster} it would take ${count(view.movedCount, "object")}.`}
          </p>
          {view.leftBehindCount > 0 && <LeftBehind view={view} />}
          <CheckList label="Checks" checks={view.checks} />
        </>
      )}
    </section>
  );
}

function Verdict({ view }: { view: ReadinessView }) {
  const { checks, target } = view;
  const has = (wanted: string) => checks.some(({ result }) => result === wanted);
  if (isMoveBlocked(view)) return <Status tone="critical">Not ready to move</Status>;
  if (has("not-checked")) return <Status tone="unknown">Not known to be ready: not all could be checked</Status>;
  if (has("warning")) return <Status tone="warning">It can move, with warnings</Status>;
  return <Status tone="fine">{target ? `Ready to move to ${target}` : "Ready on this side"}</Status>;
}
