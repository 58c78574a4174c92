import { Status } from "@/components/ui/status";
import type { Severity } from "@/lib/api/vocabulary";

const WORDS: Record<Severity, string> = { critical: "Critical", warning: "Warning", info: "Advisory" };

export function SeverityStatus({ severity }: { severity: Severity }) {
  return <Status tone={severity}>{WORDS[severity]}</Status>;
}
