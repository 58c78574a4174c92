import { useQuery } from "@tanstack/react-query";
import { useFleet } from "@/components/fleet/fleet-context";
import { polled } from "@/components/live/api";
import { useLive, useServerTime } from "@/components/live/live-provider";
import { LOCKOUTS, useLockout, type Lockout } from "@/components/live/lockout";
import { Notice } from "@/components/ui/notice";
import { describeSkew, formatDuration, formatMoment } from "@/lib/api/duration";
import type { WhoAmI } from "@/lib/api/identity";

/** Warns when the page shows the demo or a dump, when a clock is skewed, and when JavaScript is off. */
export function SourceBanners() {
  const { managementClusters } = useFleet();
  const clocks = managementClusters.flatMap(({ name, mode, clock }) => {
    if (mode !== "dump") return [];
    return clock ? `${name} as of ${formatMoment(new Date(clock.now).toISOString())} (${clock.from})` : name;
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

/** What is wrong with Refloat itself. */
export function TroubleBanners() {
  const { troubles } = useFleet();
  return (
    <div role="status">
      {troubles.database && (
        <Notice banner tone="warning" title="Refloat’s database is unavailable.">
          Findings are still live. Remedies and silences are refused until it is back, because they could not be
          recorded.
        </Notice>
      )}
      {troubles.diagnosis && (
        <Notice banner tone="warning" title="Refloat is behind.">
          Changes come faster than it diagnoses them, so this page and the alerts are late. It needs more CPU.
        </Notice>
      )}
      {troubles.alerts && (
        <Notice banner tone="warning" title="Alerts are not being delivered.">
          A receiver does not take them, so a new finding may page nobody. Refloat’s log names it.
        </Notice>
      )}
    </div>
  );
}

/** A session behind a proxy ages while the page is open, so this keeps asking. */
export function SignInToWriteBanner({ me }: { me: WhoAmI }) {
  const { data } = useQuery({
    ...polled("/api/v1/whoami", {}, 30_000),
    initialData: me,
    enabled: me.signedInBy === "proxy",
  });
  if (!data.needsSignInToWrite) return null;
  return (
    <Notice banner role="status" tone="warning" title="You can only read until you sign in again.">
      Your identity provider has not vouched for you for too long.{" "}
      <a href={data.signOutUrl} className="text-link">
        Sign out and in again
      </a>
    </Notice>
  );
}

export function LostBanner() {
  const { connection } = useLive();
  const age = useServerTime((now) => formatDuration(now - connection.currentAsOf()));
  const lockout = useLockout();
  return (
    <div role="alert" data-connection-lost className="sticky top-0 z-10">
      {lockout ? (
        <LockoutNotice lockout={lockout} />
      ) : (
        <Notice banner tone="critical" title="This page has lost its connection to Refloat.">
          {/* A screen reader would otherwise repeat the alert at every tick. */}
          What you see is{" "}
          <span aria-live="off" className="font-semibold">
            {age}
          </span>{" "}
          old, and may no longer be true. It reconnects by itself.
        </Notice>
      )}
    </div>
  );
}

function LockoutNotice({ lockout }: { lockout: Lockout }) {
  const { title, action } = LOCKOUTS[lockout];
  return (
    <Notice banner tone="warning" title={title}>
      This page no longer updates.{" "}
      {action ? (
        <button type="button" className="cursor-pointer font-semibold underline" onClick={() => location.reload()}>
          {action}
        </button>
      ) : (
        "It goes on by itself once the provider answers."
      )}
    </Notice>
  );
}
