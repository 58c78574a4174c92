"use client";

import { LOCKOUTS } from "@/components/account/lockouts";
import { useLockout } from "@/components/account/use-lockout";
import { useFleet } from "@/components/fleet/fleet-context";
import { useConnectionStatus } from "@/components/live/live-provider";
import { titleMark } from "./title-mark";

export function PageTitle({ name }: { name: string }) {
  const fleet = useFleet();
  const isLost = useConnectionStatus() === "lost";
  const lockout = useLockout();
  const mark = lockout ? LOCKOUTS[lockout].label.toLowerCase() : isLost ? "offline" : titleMark(fleet);
  return <title>{`${mark ? `(${mark}) ` : ""}${name} · Refloat`}</title>;
}
