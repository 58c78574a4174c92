import { useFleet } from "@/components/fleet/fleet-context";
import { Notice } from "@/components/ui/notice";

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
