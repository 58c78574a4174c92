import { useConnectionStatus } from "@/components/live/live-provider";
import { Button } from "@/components/ui/button";
import { Name } from "@/components/ui/name";
import type { PlanRequest } from "@/lib/api/plans";
import { useOpenRemedy, type Choices } from "./remedy-context";
import { remedyLabel } from "./remedy-label";

function byRemedy(offers: readonly PlanRequest[]): Choices[] {
  const groups = new Map<string, [PlanRequest, ...PlanRequest[]]>();
  for (const offer of offers) {
    const group = groups.get(offer.remedy);
    if (group) group.push(offer);
    else groups.set(offer.remedy, [offer]);
  }
  return [...groups.values()];
}

interface Props {
  offers: readonly PlanRequest[];
  /** Where two management clusters are in play, the button says which it would write to. */
  namesPlace?: boolean;
  /** Instead of the remedy's name. */
  label?: string;
  className?: string;
}

/** One button for each remedy, however many objects it is offered on. A button only opens the plan. */
export function RemedyButtons({ offers, namesPlace, label, className = "" }: Props) {
  const open = useOpenRemedy();
  const status = useConnectionStatus();
  if (offers.length === 0) return null;
  return (
    <div className={`flex flex-wrap gap-2 ${className}`}>
      {byRemedy(offers).map((choices) => (
        <Button
          key={choices[0].remedy}
          aria-haspopup="dialog"
          disabled={status === "lost" || status === "starting"}
          onClick={() => open(choices)}
        >
          {label ?? remedyLabel(choices[0].remedy)}
          {namesPlace && (
            <>
              {" "}
              in <Name className="max-w-40 align-bottom">{choices[0].managementCluster}</Name>
            </>
          )}
          {choices.length > 1 && ` (${choices.length})`}…
        </Button>
      ))}
    </div>
  );
}

/** For a group of findings. The server refuses what must stay one by one; a remedy that always must gets no button. */
export function GroupRemedyButtons({ offers, className = "" }: Pick<Props, "offers" | "className">) {
  const open = useOpenRemedy();
  const status = useConnectionStatus();
  const shared = byRemedy(offers).filter(
    (choices) => choices.length > 1 && choices[0].remedy !== "retry-control-plane-removal",
  );
  if (shared.length === 0) return null;
  return (
    <div className={`flex flex-wrap gap-2 ${className}`}>
      {shared.map((choices) => (
        <Button
          key={choices[0].remedy}
          aria-haspopup="dialog"
          disabled={status === "lost" || status === "starting"}
          onClick={() => open(choices, { isGroup: true })}
        >
          {remedyLabel(choices[0].remedy)} on {choices.length}…
        </Button>
      ))}
    </div>
  );
}
