import { createContext, lazy, Suspense, use, useState, type ReactNode } from "react";
import type { PlanRequest } from "@/lib/api/plans";

/** One remedy, on each of the objects that it may be run on. */
export type Choices = readonly [PlanRequest, ...PlanRequest[]];

const RemedyDialog = lazy(async () => ({ default: (await import("./remedy-dialog")).RemedyDialog }));

const RemedyContext = createContext<((choices: Choices) => void) | undefined>(undefined);

/** Holds the dialog above the pages, because a remedy that works takes its finding, and so its button, away. */
export function RemedyProvider({ children }: { children: ReactNode }) {
  const [choices, setChoices] = useState<Choices>();
  return (
    <RemedyContext value={setChoices}>
      {children}
      {choices && (
        <Suspense>
          <RemedyDialog key={JSON.stringify(choices)} choices={choices} onClose={() => setChoices(undefined)} />
        </Suspense>
      )}
    </RemedyContext>
  );
}

export function useOpenRemedy(): (choices: Choices) => void {
  const open = use(RemedyContext);
  if (!open) throw new Error("This component needs a RemedyProvider above it.");
  return open;
}
