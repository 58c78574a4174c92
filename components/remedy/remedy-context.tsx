import { createContext, lazy, Suspense, use, useCallback, useState, type ReactNode } from "react";
import type { PlanRequest } from "@/lib/api/plans";

/** One remedy, on each of the objects that it may be run on. */
export type Choices = readonly [PlanRequest, ...PlanRequest[]];

/** With `isGroup` the remedy is run on all of them, and otherwise on one. */
type Open = (choices: Choices, options?: { isGroup: boolean }) => void;

const RemedyDialog = lazy(async () => ({ default: (await import("./remedy-dialog")).RemedyDialog }));
const GroupDialog = lazy(async () => ({ default: (await import("./group/group-dialog")).GroupDialog }));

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

export function useOpenRemedy(): Open {
  const open = use(RemedyContext);
  if (!open) throw new Error("This component needs a RemedyProvider above it.");
  return open;
}
