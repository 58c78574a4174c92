import { LockoutNotice } from "@/components/account/lockout-notice";
import { useLockout } from "@/components/account/use-lockout";
import { useLive, useServerTime } from "@/components/live/live-provider";
import { Notice } from "@/components/ui/notice";
import { formatDuration } from "@/lib/api/duration";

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
