"use client";

import { useQuery } from "@tanstack/react-query";
import { PageTitle } from "@/components/shell/page-title";
import { PageHeading } from "@/components/ui/page-heading";
import { Empty, Pending } from "@/components/ui/placeholder";
import { Section } from "@/components/ui/section";
import { formatDuration } from "@/lib/api/duration";
import type { TokensResult, WhoAmI } from "@/lib/api/identity";
import { problemOf } from "@/lib/api/problem";
import { tokensOptions } from "./token-api";
import { TokenForm } from "./token-form";
import { TokenLine } from "./token-line";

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
