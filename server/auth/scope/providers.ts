import type { ProviderReport } from "@/lib/api/providers";
import { SHARED } from "@/lib/capi/tenancy";
import type { Lens } from "./lens";

/** For a management cluster that is in scope as a whole. Only its upgrade checks look at others. */
export function scopeProviderReport(lens: Lens, report: ProviderReport): ProviderReport {
  const checks = report.upgrade.checks.map((check) => ({ ...check, detail: lens.text(check.detail, SHARED) }));
  return { ...report, upgrade: { ...report.upgrade, checks } };
}
