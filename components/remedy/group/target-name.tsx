import { Place } from "@/components/fleet/place";
import { shortObject } from "@/components/ui/object-name";
import type { PlanRequest } from "@/lib/api/plans";

export const targetKey = ({ managementCluster, object }: PlanRequest): string => `${managementCluster} ${object}`;

export function TargetName({ target: { managementCluster, object } }: { target: PlanRequest }) {
  return (
    <span className="flex min-w-0 grow flex-col">
      <span className="font-medium">{shortObject(object)}</span>{" "}
      <Place managementCluster={managementCluster} className="text-xs text-muted">
        {object.split("/")[1]}
      </Place>
    </span>
  );
}
