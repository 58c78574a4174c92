import { memoize } from "@/lib/kube/memoize";

// Vendors add to a Kubernetes version, as in v1.33.4-vendor.2 or v1.33.4+vendor1. A pre-release is no such suffix.
const VERSION = /^v?(\d+(?:\.\d+){0,2}(?:-(?:alpha|beta|rc)\.\d+)?)(?:[-+](.+))?$/;

const parse = memoize((version: string): { parts: string[]; suffix?: string } => {
  const [, release = version, suffix] = VERSION.exec(version) ?? [];
  return { parts: release.split("."), suffix };
});

/**
 * A managed control plane is asked for "v1.34" and reports "v1.34.0". A suffix counts only where both have one.
 * A version that is not reported differs from none.
 */
export function differ(a: string | undefined, b: string | undefined): boolean {
  if (a === undefined || b === undefined || a === b) return false;
  const [one, other] = [parse(a), parse(b)];
  if (one.suffix && other.suffix && one.suffix !== other.suffix) return true;
  return one.parts.some((part, index) => part !== (other.parts[index] ?? part));
}

/** "1.33.4" gives "v1.33.4". */
export const withV = (version: string): string => version.replace(/^v?/, "v");

/** "v1.33.4+vendor1" gives "v1.33.4". */
export const withoutSuffix = memoize((version: string) => `v${parse(version).parts.join(".")}`);

/** A distribution may have version numbers of its own, as OpenShift's 4.19 is. They say nothing of Kubernetes'. */
export const isKubernetesVersion = (version: string): boolean => /^v?1\./.test(version);

/** A cloud may upgrade a control plane by itself, beyond the version that was asked for. That is not behind. */
export function isBehind(running: string | undefined, wanted: string | undefined): boolean {
  if (running === undefined || wanted === undefined || !differ(running, wanted)) return false;
  if (isKubernetesVersion(running) !== isKubernetesVersion(wanted)) return false;
  const bare = (version: string) => version.replace(/^v/, "").replace("+", "-");
  return bare(running).localeCompare(bare(wanted), "en", { numeric: true }) < 0;
}

/** The 33 of v1.33.4. */
export function minorOf(version: string | undefined): number | undefined {
  const minor = /^v?\d+\.(\d+)/.exec(version ?? "")?.[1];
  return minor === undefined ? undefined : Number(minor);
}
