import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { post } from "@/components/live/api";
import { Dialog } from "@/components/ui/dialog";
import type { GroupActionRequest } from "@/lib/api/actions";
import type { RunnablePlan } from "../plan-details";
import type { Choices } from "../remedy-context";
import { remedyLabel } from "../remedy-label";
import { GroupForm } from "./group-form";
import { GroupResult } from "./group-result";

export function GroupDialog({ choices, onClose }: { choices: Choices; onClose: () => void }) {
  const [attempt, setAttempt] = useState(0);
  const [reason, setReason] = useState("");
  const [unticked, setUnticked] = useState<string[]>([]);
  const run = useMutation({
    mutationFn: ({ request }: { request: GroupActionRequest; plans: RunnablePlan[] }) =>
      post("/api/v1/actions/group", request),
    // By default a mutation waits for the network, and would then fire long after the click.
    networkMode: "always",
    retry: false,
  });
  return (
    <Dialog title={`${remedyLabel(choices[0].remedy)} on a group`} onClose={onClose}>
      {run.variables ? (
        <GroupResult
          plans={run.variables.plans}
          batch={run.variables.request.batch}
          result={run.data}
          error={run.error}
          onClose={onClose}
        />
      ) : (
        <GroupForm
          key={attempt}
          choices={choices}
          reason={reason}
          onReason={setReason}
          unticked={unticked}
          onUnticked={setUnticked}
          onConfirm={(request, plans) => run.mutate({ request, plans })}
          onCheckAgain={() => setAttempt(attempt + 1)}
          onCancel={onClose}
        />
      )}
    </Dialog>
  );
}
