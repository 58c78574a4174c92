import { createContext, lazy, Suspense, use, useCallback, useState, type ReactNode } from "react";
import { LiveButton } from "@/components/ui/button";
import { Name } from "@/components/ui/text";
import type { PlanRequest } from "@/lib/api/plans";
import { remedyLabel, type Choices } from "./remedies";

/** With `isGroup` the remedy is run on all of them, and otherwise on one. */
type Open = (choices: Choices, options?: { isGroup: boolean }) => void;

const RemedyDialog = lazy(async () => ({ default: (await import("./plan-dialog")).RemedyDialog }));
const GroupDialog = lazy(async () => ({ default: (await import("./group-dialog")).GroupDialog }));

const RemedyContext = createContext<Open | undefined>(undefined);

/** Holds the dialog above the pages, because a remedy that works takes its finding, and so its button, away. */
export function RemedyProvider({ children }: { children: ReactNode }) {
  const [opened, setOpened] = useState<{ choices: Choices; isGroup?: boolean }>();
  const open = useCallback<Open>((choices, options) => setOpened({ choices, ...options }), []);
  const Shown = opened?.isGroup ? GroupDialog : RemedyDialog;
  return (
    <RemedyContext value={open}>
      {children}
      {opened && (
        <Suspense>
          <Shown key={JSON.stringify(opened)} choices={opened.choices} onClose={() => setOpened(undefined)} />
        </Suspense>
      )}
    </RemedyContext>
  );
}

function useOpenRemedy(): Open {
  const open = use(RemedyContext);
  if (!open) throw new Error("This component needs a RemedyProvider above it.");
  return open;
}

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
  const open = useOpenRemedy();
  if (offers.length === 0) return null;
  return (
    <div className={`flex flex-wrap gap-2 ${className}`}>
      {byRemedy(offers).map((choices) => (
        <LiveButton key={choices[0].remedy} aria-haspopup="dialog" onClick={() => open(choices)}>
          {label ?? remedyLabel(choices[0].remedy)}
          {namesPlace && (
            <>
              {" "}
              in <Name className="max-w-40 align-bottom">{choices[0].managementCluster}</Name>
            </>
          )}
          {choices.length > 1 && ` (${choices.length})`}…
        </LiveButton>
      ))}
    </div>
  );
}

/** Buttons that run a remedy on a whole group. A remedy that must always be confirmed one by one gets none. */
export function GroupRemedyButtons({ offers, className = "" }: Pick<Props, "offers" | "className">) {
  const open = useOpenRemedy();
  const shared = byRemedy(offers).filter(
    (choices) => choices.length > 1 && choices[0].remedy !== "retry-control-plane-removal",
  );
  if (shared.length === 0) return null;
  return (
    <div className={`flex flex-wrap gap-2 ${className}`}>
      {shared.map((choices) => (
        <LiveButton key={choices[0].remedy} aria-haspopup="dialog" onClick={() => open(choices, { isGroup: true })}>
          {remedyLabel(choices[0].remedy)} on {choices.length}…
        </LiveButton>
      ))}
    </div>
  );
}
