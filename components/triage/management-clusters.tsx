import { Elapsed } from "@/components/fleet/elapsed";
import { useFleet } from "@/components/fleet/fleet-context";
import { Place } from "@/components/fleet/place";
import { isFullyRead } from "@/components/fleet/sync-status";
import { useIsCurrent } from "@/components/live/live-provider";
import { clustersPath, providersPath } from "@/components/paths";
import { Disclosure } from "@/components/ui/headings";
import { Link } from "@/components/ui/link";
import { Status, type StatusTone } from "@/components/ui/status";
import type { ManagementClusterView } from "@/lib/api/views";
import { count } from "@/lib/api/words";

const SYNC_LABELS: Record<ManagementClusterView["syncStatus"], { tone: StatusTone; word: string }> = {
  connected: { tone: "fine", word: "Connected" },
  connecting: { tone: "unknown", word: "Connecting" },
  partial: { tone: "warning", word: "Partly readable" },
  lost: { tone: "critical", word: "Unreadable" },
};

export function ManagementClusters() {
  return (
    <ul aria-label="Management clusters" className="grid grid-cols-[repeat(auto-fit,minmax(16rem,1fr))] gap-2.5">
      {useFleet().managementClusters.map((managementCluster) => (
        <Tile key={managementCluster.name} managementCluster={managementCluster} />
      ))}
    </ul>
  );
}

function Tile({ managementCluster }: { managementCluster: ManagementClusterView }) {
  const { name, mode, syncStatus, problem, lastReadAt, capiVersion, clusters, notChecked, providers } =
    managementCluster;
  const isRead = isFullyRead(managementCluster);
  const { tone, word } = mode === "dump" && isRead ? { tone: "info" as const, word: "Dump" } : SYNC_LABELS[syncStatus];
  const isDown = providers?.state === "down";
  // "Running" is shown only while every provider can be read. "Down" is shown as long as the source is connected.
  const showsProviders = (useIsCurrent() && isRead && mode !== "dump") || (isDown && syncStatus !== "lost");
  return (
    <li className={`panel px-3.5 py-2.5 text-xs wrap-anywhere text-muted ${isRead ? "" : "hatched"}`}>
      <div className="flex items-baseline gap-1.5">
        <Link
          href={clustersPath({ managementCluster: name })}
          className="flex min-w-0 text-sm font-semibold text-ink hover:underline"
        >
          <Place managementCluster={name} />
        </Link>
        <span className="shrink-0">
          {syncStatus === "lost" && lastReadAt ? (
            <>
              last read <Elapsed since={lastReadAt} managementCluster={name} /> ago
            </>
          ) : (
            capiVersion && `CAPI ${capiVersion}`
          )}
        </span>
      </div>
      <div className="flex items-center gap-1.5">
        {/* Zero is a count only if everything could be read. */}
        {(isRead || clusters > 0) && <span>{count(clusters, "cluster")} ·</span>}
        {showsProviders && providers ? (
          <ProvidersLink managementCluster={managementCluster} />
        ) : (
          <Status tone={tone}>{word}</Status>
        )}
      </div>
      {problem && <p className="text-ink first-letter:uppercase">{problem}</p>}
      {notChecked.length > 0 && (
        <Disclosure summary={`${count(notChecked.length, "check")} not run`}>
          {notChecked.map((sentence) => (
            <p key={sentence}>{sentence}</p>
          ))}
        </Disclosure>
      )}
    </li>
  );
}

function ProvidersLink({ managementCluster }: { managementCluster: ManagementClusterView }) {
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
