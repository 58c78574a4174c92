import { useFleet } from "@/components/fleet/fleet-context";
import { Notice } from "@/components/ui/notice";
import { describeSkew } from "@/lib/api/duration";

/** In UTC, so that the server and the browser agree, as do two people on one call. */
const formatTime = (time: string): string => `${new Date(time).toISOString().slice(0, 19).replace("T", " ")} UTC`;

/** Says so whenever the page shows anything but a live fleet, judged at the present time. */
export function SourceBanners() {
  const { managementClusters } = useFleet();
  const clocks = managementClusters.flatMap(({ name, mode, clock }) => {
    if (mode !== "dump") return [];
    return clock ? `${name} as of ${formatTime(clock.now)} (${clock.from})` : name;
  });
  return (
    <>
      {managementClusters.some(({ mode }) => mode === "demo") && (
        <Notice banner tone="info" title="Demo fleet.">
          These clusters are invented. To see your own, start Refloat with a kubeconfig.
        </Notice>
      )}
      {clocks.length > 0 && (
        <Notice banner tone="info" title="Read from a dump, not live.">
          Durations run up to the dump’s own clock: {clocks.join("; ")}.
        </Notice>
      )}
      {managementClusters.map(
        ({ name, clockSkewSeconds }) =>
          clockSkewSeconds !== undefined && (
            <Notice key={name} banner tone="warning" title={`${describeSkew(clockSkewSeconds)} in ${name}.`}>
              Findings and guards go by the API server’s time. Check the time synchronisation on both.
            </Notice>
          ),
      )}
      <noscript>
        <Notice banner tone="warning" title="Not updating.">
          Without JavaScript, reload to see what has changed.
        </Notice>
      </noscript>
    </>
  );
}
