import type { VersionsResult } from "@/lib/api/rollouts";
import { days } from "@/lib/kube/time";

export const SUPPORT_SOURCE = { url: "https://kubernetes.io/releases/patch-releases/", asOf: "2026-10-19" };

/** From data/releases/schedule.yaml and eol.yaml in kubernetes/website (CC BY 4.0), from which that page is built. */
const END_OF_SUPPORT: Record<string, string> = {
  "v1.37": "2027-10-28",
  "v1.36": "2027-06-28",
  "v1.35": "2027-02-28",
  "v1.34": "2026-10-27",
  "v1.33": "2026-06-28",
  "v1.32": "2026-02-28",
  "v1.31": "2025-11-11",
  "v1.30": "2025-07-15",
  "v1.29": "2025-02-28",
  "v1.28": "2024-10-22",
  "v1.27": "2024-07-16",
  "v1.26": "2024-02-28",
  "v1.25": "2023-10-28",
  "v1.24": "2023-07-28",
  "v1.23": "2023-02-28",
  "v1.22": "2022-12-08",
};

const ENDING_WITHIN = days(90);

type Support = Omit<VersionsResult["versions"][number], "version" | "clusters">;

/** A version is supported through its last day, in UTC. */
export function supportOf(minor: string, now: number, configured: Record<string, string> = {}): Support {
  const endOfSupport = configured[minor] ?? END_OF_SUPPORT[minor];
  if (!endOfSupport) return { support: "unknown" };
  const left = Date.parse(endOfSupport) + days(1) - now;
  const support = left <= 0 ? "ended" : left <= ENDING_WITHIN ? "ending" : "supported";
  return { support, endOfSupport, source: configured[minor] ? "config" : "kubernetes" };
}
