"use client";

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { PageTitle } from "@/components/fleet/page-title";
import { useWrite } from "@/components/live/use-write";
import { Button, InlineError } from "@/components/ui/button";
import { PageHeading, Section } from "@/components/ui/headings";
import { Empty, Pending } from "@/components/ui/notice";
import { Status, type StatusTone } from "@/components/ui/status";
import { Moment } from "@/components/ui/text";
import { formatDuration } from "@/lib/api/duration";
import type { Token, TokensResult, WhoAmI } from "@/lib/api/identity";
import { problemOf } from "@/lib/api/problem";
import { describeRight } from "@/lib/api/right-words";
import { tokensOptions } from "./token-api";
import { TokenForm } from "./token-form";

export function TokensPage({ me }: { me: WhoAmI }) {
  const { data, error } = useQuery(tokensOptions);
  const isOff = problemOf(error)?.status === 404;
  return (
    <>
      <PageTitle name="API tokens" />
      <PageHeading title="API tokens">
        For scripts and assistants. A token never has more rights than its owner.
      </PageHeading>
      {isOff ? <Empty>{error?.message}</Empty> : (error ?? !data) && <Pending what="the tokens" error={error} />}
      {data && <Tokens me={me} {...data} />}
    </>
  );
}

function Tokens({ me, tokens, limits }: TokensResult & { me: WhoAmI }) {
  const [writes, reads] = [limits.operatorGraceSeconds, limits.viewerGraceSeconds].map((it) =>
    formatDuration(it * 1000),
  );
  return (
    <>
      <Section title="New token">
        <TokenForm rights={me.rights} maxLifetimeSeconds={limits.maxLifetimeSeconds} />
      </Section>
      <Section title={`Tokens (${tokens.length})`}>
        {tokens.length === 0 ? (
          <Empty>You have no token.</Empty>
        ) : (
          <ul className="panel divide-y divide-line">
            {tokens.map((token) => (
              <TokenLine key={token.id} token={token} />
            ))}
          </ul>
        )}
        <p className="text-muted">
          A token can write for {writes}, and read for {reads}, after its owner last used Refloat signed in. Signing in
          again revives it. For a pipeline that must not depend on a person, have its JWT bound in the config.
        </p>
      </Section>
    </>
  );
}

const STATES: Record<Token["state"], [StatusTone, string]> = {
  active: ["fine", "Active"],
  "read-only": ["warning", "Read-only"],
  suspended: ["paused", "Suspended"],
  expired: ["info", "Expired"],
};

const NARROWED: [StatusTone, string] = ["warning", "Narrowed"];

function TokenLine({ token }: { token: Token }) {
  const { id, name, owner, expiresAt, lastUsedAt, state, limitation } = token;
  const { write, error, isPending } = useWrite("/api/v1/tokens/revoke", { outdates: "/api/v1/tokens" });
  const [isAsking, setIsAsking] = useState(false);
  const [tone, word] = state === "active" && limitation ? NARROWED : STATES[state];
  return (
    <li className="grid grid-cols-1 items-center gap-x-4 gap-y-1 px-4 py-2.5 wrap-anywhere md:grid-cols-[6.5rem_minmax(0,1fr)_auto_auto]">
      <Status tone={tone}>{word}</Status>
      <div>
        <p className="font-semibold">{name}</p>
        <p className="text-xs text-muted">
          {owner} · {describeRight(token)}
        </p>
        {limitation && <p className="text-xs font-medium">{limitation}</p>}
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
      {/* "Keep" takes the place of "Revoke…" at every width, so a second tap revokes nothing. */}
      <div className="flex justify-end gap-2 *:min-w-24">
        {isAsking && (
          <Button look="destructive" disabled={isPending} onClick={() => void write({ id })}>
            Revoke for good
          </Button>
        )}
        <Button onClick={() => setIsAsking(!isAsking)}>{isAsking ? "Keep" : "Revoke…"}</Button>
      </div>
      <div className="col-span-full empty:hidden">
        <InlineError error={error} />
      </div>
    </li>
  );
}
