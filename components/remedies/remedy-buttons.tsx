import { lazy } from "react";
import { DialogOpener } from "@/components/ui/dialog";
import { Name } from "@/components/ui/text";
import type { PlanRequest } from "@/lib/api/plans";
import { remedyLabel, type Choices } from "./remedies";

const RemedyDialog = lazy(async () => ({ default: (await import("./plan-dialog")).RemedyDialog }));
const GroupDialog = lazy(async () => ({ default: (await import("./group-dialog")).GroupDialog }));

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
  /** The button's words, instead of the remedy's name. */
  label?: string;
  className?: string;
}

/** One button for each remedy, however many objects it is offered on. A button only opens the plan. */
export function RemedyButtons({ offers, namesPlace, label, className = "" }: Props) {
  if (offers.length === 0) return null;
  return (
    <div className={`flex flex-wrap gap-2 ${className}`}>
      {byRemedy(offers).map((choices) => (
        <DialogOpener key={choices[0].remedy} dialog={(close) => <RemedyDialog choices={choices} onClose={close} />}>
          {label ?? remedyLabel(choices[0].remedy)}
          {namesPlace && (
            <>
              {" "}
              in <Name className="max-w-40 align-bottom">{choices[0].managementCluster}</Name>
            </>
          )}
          {choices.length > 1 && ` (${choices.length})`}…
        </DialogOpener>
      ))}
    </div>
  );
}

/** Buttons that run a remedy on a whole group. A remedy that must always be confirmed one by one gets none. */
export function GroupRemedyButtons({ offers, className = "" }: Pick<Props, "offers" | "className">) {
  const shared = byRemedy(offers).filter(
    (choices) => choices.length > 1 && choices[0].remedy !== "retry-control-plane-removal",
  );
  if (shared.length === 0) return null;
  return (
    <div className={`flex flex-wrap gap-2 ${className}`}>
      {shared.map((choices) => (
        <DialogOpener key={choices[0].remedy} dialog={(close) => <GroupDialog choices={choices} onClose={close} />}>
          {remedyLabel(choices[0].remedy)} on {choices.length}…
        </DialogOpener>
      ))}
    </div>
  );
}
