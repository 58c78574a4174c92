import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButtons } from "@/components/ui/dialog";
import { shortObject } from "@/components/ui/object-name";
import { PlanDialog } from "./plan-dialog";
import type { Choices } from "./remedy-context";
import { remedyLabel } from "./remedy-label";

export function RemedyDialog({ choices, onClose }: { choices: Choices; onClose: () => void }) {
  const [chosen, choose] = useState(choices.length === 1 ? choices[0] : undefined);
  if (chosen) return <PlanDialog request={chosen} onClose={onClose} />;
  return (
    <Dialog title={remedyLabel(choices[0].remedy)} onClose={onClose}>
      <p className="text-muted">Choose one. Each is checked and confirmed by itself.</p>
      <ul className="panel max-h-96 divide-y divide-line overflow-y-auto">
        {choices.map((choice) => (
          <li key={`${choice.managementCluster} ${choice.object}`}>
            <button
              type="button"
              onClick={() => choose(choice)}
              className="w-full px-3 py-2 text-left -outline-offset-2! hover:bg-raised"
            >
              {shortObject(choice.object)}
            </button>
          </li>
        ))}
      </ul>
      <DialogButtons>
        <Button onClick={onClose}>Cancel</Button>
      </DialogButtons>
    </Dialog>
  );
}
