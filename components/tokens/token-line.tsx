import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Moment } from "@/components/ui/moment";
import { Status, type StatusTone } from "@/components/ui/status";
import type { Token } from "@/lib/api/identity";
import { useTokenChange } from "./token-api";

const STATES: Record<Token["state"], [StatusTone, string]> = {
  active: ["fine", "Active"],
  "read-only": ["warning", "Read-only"],
  suspended: ["paused", "Suspended"],
  expired: ["info", "Expired"],
};

export function TokenLine({ token }: { token: Token }) {
  const { id, name, owner, role, managementClusters, namespaces, expiresAt, lastUsedAt, state } = token;
  const { mutate, error, isPending } = useTokenChange("/api/v1/tokens/revoke");
  const [isAsking, setIsAsking] = useState(false);
  const [tone, word] = STATES[state];
  return (
    <li className="grid grid-cols-1 items-center gap-x-4 gap-y-1 px-4 py-2.5 wrap-anywhere md:grid-cols-[6.5rem_minmax(0,1fr)_auto_auto]">
      <Status tone={tone}>{word}</Status>
      <div>
        <p className="font-semibold">{name}</p>
        <p className="text-xs text-muted">
          {owner} · {role} of {namespaces.join(", ")} in {managementClusters.join(", ")}
        </p>
      </div>
      <div className="text-xs text-muted md:text-right">
        <p>
          {lastUsedAt ? (
            <>
              Last used <Moment at={lastUsedAt} />
            </>
          ) : (
            "Never used"
          )}
        </p>
        <p>
          Until <Moment at={expiresAt} />
        </p>
      </div>
      <div className="flex flex-wrap gap-2">
        {isAsking && (
          <Button look="destructive" disabled={isPending} onClick={() => mutate({ id })}>
            Revoke for good
          </Button>
        )}
        <Button onClick={() => setIsAsking(!isAsking)}>{isAsking ? "Keep" : "Revoke…"}</Button>
      </div>
      {error && (
        <p role="alert" className="col-span-full text-critical">
          {error.message}
        </p>
      )}
    </li>
  );
}
