"use client";

import { ListPage } from "@/components/list/list-page";
import { Rows } from "@/components/list/rows";
import { useList } from "@/components/list/use-list";
import { useView } from "@/components/live/use-view";
import { CheckList } from "@/components/ui/check-list";
import { Disclosure } from "@/components/ui/headings";
import { Status, type StatusTone } from "@/components/ui/status";
import type { ProviderReport as Report } from "@/lib/api/providers";
import { count } from "@/lib/api/words";
import { ProviderFinding, ProviderLine } from "./provider-line";
import { providerList, providersRequest } from "./providers-url";

export function ProvidersPage() {
  const list = useList(providerList);
  const query = useView(providersRequest(list.url), { keepPrevious: true });
  return (
    <ListPage title="Providers" list={list}>
      <Rows
        list={list}
        query={query}
        paging={list.paging}
        what="the providers"
        empty="No such management cluster is visible. Its providers are shown to those who may see all of its namespaces."
      >
        {(page) => page.rows.map((report) => <ProviderReport key={report.managementCluster} report={report} />)}
      </Rows>
    </ListPage>
  );
}

/** After an upgrade every kind of a provider may have its advisory, and a lost permission may fail them all. */
const SHOWN = 6;

const UPGRADE: Record<Report["upgrade"]["state"], { tone: StatusTone; word: string }> = {
  ready: { tone: "fine", word: "Ready to upgrade" },
  blocked: { tone: "warning", word: "Not ready to upgrade" },
  unknown: { tone: "unknown", word: "Upgrade readiness unknown" },
};

function ProviderReport({ report }: { report: Report }) {
  const { managementCluster, providers, findings, unreadableKinds, notChecked, upgrade } = report;
  const { tone, word } = UPGRADE[upgrade.state];
  const unreadable = unreadableKinds.map(
    ({ kind, namespace, problem }) => `${kind}${namespace ? ` in ${namespace}` : ""}: ${problem}`,
  );
  return (
    <section aria-label={managementCluster} className="mt-1 flex flex-col gap-2 wrap-anywhere">
      <h2 className="text-[0.9375rem] font-semibold">{managementCluster}</h2>
      <div className="panel divide-y divide-line overflow-hidden">
        {providers.length === 0 ? (
          <p className="hatched px-4 py-3 text-muted">No provider is visible.</p>
        ) : (
          <ul aria-label="Providers" className="divide-y divide-line">
            {providers.map((provider) => (
              <ProviderLine key={provider.name} provider={provider} />
            ))}
          </ul>
        )}
        {findings.length > 0 && (
          <div className="flex flex-col gap-1 px-4 py-2.5">
            {findings.slice(0, SHOWN).map((finding) => (
              <ProviderFinding key={finding.id} finding={finding} />
            ))}
            {findings.length > SHOWN && (
              <p>And {count(findings.length - SHOWN, "more finding")}, on the Triage page.</p>
            )}
          </div>
        )}
        <Sentences title="Kinds that cannot be read" sentences={unreadable} />
        <Sentences title="Not checked" sentences={notChecked} />
        <details open={upgrade.state !== "ready"} className="px-4 py-2.5">
          <summary className="*:align-top">
            <Status tone={tone}>{word}</Status>
          </summary>
          <div className="mt-2">
            <CheckList label="Upgrade readiness" checks={upgrade.checks} />
          </div>
        </details>
      </div>
    </section>
  );
}

function Sentences({ title, sentences }: { title: string; sentences: string[] }) {
  if (sentences.length === 0) return null;
  return (
    <div className="flex flex-col gap-1 px-4 py-2.5">
      <h3 className="text-xs font-semibold text-muted">{title}</h3>
      {sentences.slice(0, SHOWN).map((sentence) => (
        <p key={sentence}>{sentence}</p>
      ))}
      {sentences.length > SHOWN && (
        <Disclosure summary={`${sentences.length - SHOWN} more`}>
          <p className="whitespace-pre-line">{sentences.slice(SHOWN).join("\n")}</p>
        </Disclosure>
      )}
    </div>
  );
}
