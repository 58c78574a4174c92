import { useFleet } from "@/components/fleet/fleet-context";
import { useView } from "@/components/live/use-view";
import { RemedyButtons } from "@/components/remedies/remedy-buttons";
import { CheckList } from "@/components/ui/check-list";
import { Select } from "@/components/ui/fields";
import { Pending } from "@/components/ui/notice";
import { Status } from "@/components/ui/status";
import { shortObject } from "@/components/ui/text";
import { useUrlState } from "@/components/ui/use-url-state";
import { isMoveBlocked } from "@/lib/api/checks";
import { count } from "@/lib/api/words";
import type { View } from "@/server/features/queries";
import { readinessRequest, readinessUrl, type NamespaceRef } from "./moves-url";

export function Readiness(place: NamespaceRef) {
  const { state, setState } = useUrlState(readinessUrl);
  const { data: view, error } = useView(readinessRequest(place, state.target));
  const others = useFleet().managementClusters.flatMap(({ name }) => (name === place.managementCluster ? [] : name));
  return (
    <section aria-label="Move readiness" className="panel flex flex-col gap-3 p-4 wrap-anywhere">
      <div className="flex flex-wrap items-center justify-between gap-2">
        {view && <Verdict view={view} />}
        {(others.length > 0 || state.target) && (
          <Select
            name="target"
            label="Target"
            all="Choose a target…"
            options={others}
            wordOf={(name) => `To ${name}`}
            value={state.target ?? ""}
            onChange={(target) => void setState({ target: target || null })}
            className="ml-auto w-full sm:w-56"
          />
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

function Verdict({ view }: { view: View<"readiness"> }) {
  const { checks, target } = view;
  const has = (wanted: string) => checks.some(({ result }) => result === wanted);
  if (isMoveBlocked(view)) return <Status tone="critical">Not ready to move</Status>;
  if (has("not-checked")) return <Status tone="unknown">Not known to be ready: not all could be checked</Status>;
  if (has("warning")) return <Status tone="warning">It can move, with warnings</Status>;
  return <Status tone="fine">{target ? `Ready to move to ${target}` : "Ready on this side"}</Status>;
}

function LeftBehind({ view: { managementCluster, leftBehind, leftBehindCount } }: { view: View<"readiness"> }) {
  const hidden = leftBehindCount - leftBehind.length;
  return (
    <ul
      aria-label="Left behind"
      className="divide-y divide-warning/25 rounded-md border border-warning/40 bg-warning-wash"
    >
      {leftBehind.map(({ object, neededBy, reason, cause, remedy }) => (
        <li key={object} className="flex gap-x-4 gap-y-2 px-3 py-2 max-sm:flex-col sm:items-center">
          <p className="grow">
            <strong className="font-semibold">{shortObject(object)}</strong> would be left behind, because {reason}.
            {neededBy && ` ${shortObject(neededBy)} needs it.`}
          </p>
          {remedy && <RemedyButtons offers={[{ managementCluster, remedy, object: cause }]} className="shrink-0" />}
        </li>
      ))}
      {hidden > 0 && <li className="px-3 py-2">And {hidden} more, which refloat check-move lists.</li>}
    </ul>
  );
}
