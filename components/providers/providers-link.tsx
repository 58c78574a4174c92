import { Link } from "@/components/ui/link";
import { Status } from "@/components/ui/status";
import type { ManagementClusterView } from "@/lib/api/views";
import { count } from "@/lib/api/words";
import { providersPath } from "./providers-url";

export function ProvidersLink({ managementCluster }: { managementCluster: ManagementClusterView }) {
  if (!managementCluster.providers) return null;
  const { state, providersDown, webhooksDown } = managementCluster.providers;
  const down = providersDown > 0 ? count(providersDown, "provider") : count(webhooksDown, "webhook");
  return (
    <Link href={providersPath(managementCluster.name)} className="flex py-0.5 hover:underline">
      {state === "down" && <Status tone="critical">{`${down} down`}</Status>}
      {state === "unknown" && <Status tone="unknown">providers not checked</Status>}
      {state === "running" && "providers running"}
    </Link>
  );
}
