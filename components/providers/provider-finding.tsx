import { SeverityStatus } from "@/components/finding/severity-status";
import { StaleMark } from "@/components/finding/stale-mark";
import { RemedyButtons } from "@/components/remedy/remedy-buttons";
import { triagePath } from "@/components/triage/triage-url";
import { Link } from "@/components/ui/link";
import type { FindingMark } from "@/lib/api/providers";

export function ProviderFinding({ finding }: { finding: FindingMark }) {
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-1">
      <span className="flex w-22">
        <SeverityStatus severity={finding.severity} />
      </span>
      <Link href={triagePath(finding)} className="text-link py-0.5">
        {finding.summary}
      </Link>
      {finding.stale && <StaleMark />}
      <RemedyButtons offers={finding.remedies} className="lg:ml-auto" />
    </div>
  );
}
