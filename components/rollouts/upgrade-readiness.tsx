import { useId } from "react";
import { ClusterCell } from "@/components/fleet/place";
import { parseAsText } from "@/components/list/define-list";
import { Chips } from "@/components/list/filters";
import { Pager, Rows } from "@/components/list/rows";
import { useList } from "@/components/list/use-list";
import { useView } from "@/components/live/use-view";
import { clusterPath } from "@/components/paths";
import { Button } from "@/components/ui/button";
import { CheckList } from "@/components/ui/check-list";
import type { Controlled } from "@/components/ui/fields";
import { Disclosure, Section } from "@/components/ui/headings";
import { Empty, Notice, Pending } from "@/components/ui/notice";
import { Status, type StatusTone } from "@/components/ui/status";
import { useUrlState } from "@/components/ui/use-url-state";
import type { ClusterId } from "@/lib/api/clusters";
import type { ClusterReadiness } from "@/lib/api/rollouts";
import { TARGET_VERSION, VERDICTS, type Verdict } from "@/lib/api/vocabulary";
import { count } from "@/lib/api/words";
import { clusterReadinessRequest, fleetReadinessRequest, upgradeList } from "./rollouts-url";

function ReadinessLine({ cluster }: { cluster: ClusterReadiness }) {
  const passed = cluster.checks.filter(({ result }) => result === "passed");
  const others = cluster.checks.filter(({ result }) => result !== "passed");
  return (
    <li className="grid grid-cols-[6rem_minmax(0,1fr)] items-start gap-x-4 gap-y-1.5 px-4 py-2.5 lg:grid-cols-[6rem_11rem_5rem_minmax(0,1fr)]">
      <VerdictStatus verdict={cluster.verdict} />
      <ClusterCell id={cluster} />
      <span className="wrap-anywhere text-muted max-lg:col-span-2">{cluster.version}</span>
      <div className="flex flex-col gap-1 max-lg:col-span-2">
        {others.length > 0 && <CheckList label={`What ${cluster.name} does not pass`} checks={others} />}
        {passed.length > 0 && (
          <Disclosure summary={`${count(passed.length, "check")} passed`}>
            <CheckList label={`What ${cluster.name} passes`} checks={passed} />
          </Disclosure>
        )}
      </div>
    </li>
  );
}

function Verdicts() {
  const list = useList(upgradeList);
  // The previous answer is not kept, or a verdict for one version would stand under the name of another.
  const query = useView(fleetReadinessRequest(list.url));
  if (!query.data) return <Pending what="the checks" error={query.error} />;
  const { to, verdicts, unread, cannotSee } = query.data;
  return (
    <>
      {unread.map(({ managementCluster, problem }) => (
        <Notice key={managementCluster} tone="warning" title={`${managementCluster} may have more clusters:`}>
          {problem}
        </Notice>
      ))}
      <Chips
        label="Verdict"
        field={list.fields.verdict}
        values={VERDICTS}
        wordOf={(verdict) => VERDICT_LOOKS[verdict].word}
        counts={verdicts}
      />
      <Rows list={list} query={query} what="the checks" empty="No cluster matches.">
        {(page) => (
          <>
            <ul aria-label={`Readiness for ${to}`} className="panel divide-y divide-line overflow-hidden">
              {page.clusters.map((cluster) => (
                <ReadinessLine key={clusterPath(cluster)} cluster={cluster} />
              ))}
            </ul>
            <Pager page={page} {...list.paging} />
          </>
        )}
      </Rows>
      <CannotSee lines={cannotSee} />
    </>
  );
}

export function ReadinessTab() {
  const { url, fields } = useList(upgradeList);
  return (
    <>
      <TargetField {...fields.to} />
      {TARGET_VERSION.test(url.to) ? (
        <Verdicts />
      ) : (
        <Empty>Give a version, to see which clusters are ready for it.</Empty>
      )}
    </>
  );
}

function Checks({ id, to }: { id: ClusterId; to: string }) {
  const { data: view, error } = useView(clusterReadinessRequest(id, to));
  const [cluster] = view?.clusters ?? [];
  if (!view || !cluster) return <Pending what="the checks" error={error} />;
  return (
    <>
      <VerdictStatus verdict={cluster.verdict} />
      <CheckList label="Checks" checks={cluster.checks} />
      <CannotSee lines={view.cannotSee} />
    </>
  );
}

export function ClusterUpgradeReadiness({ id, version }: { id: ClusterId; version?: string }) {
  const { state: url, setState } = useUrlState({ to: parseAsText });
  const minor = /^v?1\.(\d+)/.exec(version ?? "")?.[1];
  const to = url.to || (minor ? `v1.${Number(minor) + 1}` : "");
  return (
    <section aria-label="Upgrade readiness" className="panel flex flex-col gap-3 p-4 wrap-anywhere">
      <TargetField value={to} onChange={(to) => void setState({ to })} />
      {TARGET_VERSION.test(to) && <Checks id={id} to={to} />}
    </section>
  );
}

const VERDICT_LOOKS: Record<Verdict, { tone: StatusTone; word: string }> = {
  blocked: { tone: "critical", word: "Blocked" },
  unchecked: { tone: "unknown", word: "Unchecked" },
  warnings: { tone: "warning", word: "Warnings" },
  ready: { tone: "fine", word: "Ready" },
};

function VerdictStatus({ verdict }: { verdict: Verdict }) {
  return <Status tone={VERDICT_LOOKS[verdict].tone}>{VERDICT_LOOKS[verdict].word}</Status>;
}

function CannotSee({ lines }: { lines: readonly string[] }) {
  return (
    <Section title="Not visible from a management cluster, and so not checked">
      <ul className="list-disc pl-5 text-xs text-muted">
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </Section>
  );
}

function TargetField({ value, onChange }: Controlled) {
  const errorId = useId();
  const isWrong = value !== "" && !TARGET_VERSION.test(value);
  return (
    <form
      className="flex flex-wrap items-center gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        const typed = new FormData(event.currentTarget).get("to");
        if (typeof typed === "string") onChange(typed.trim());
      }}
    >
      <label className="flex items-center gap-2">
        Upgrade to
        <input
          key={value}
          name="to"
          defaultValue={value}
          placeholder="v1.34.2"
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          aria-invalid={isWrong}
          aria-describedby={isWrong ? errorId : undefined}
          className="control w-36"
        />
      </label>
      <Button type="submit">Check</Button>
      {isWrong && (
        <p id={errorId} role="alert" className="w-full text-critical">
          Expected a Kubernetes version, such as v1.34.2.
        </p>
      )}
    </form>
  );
}
