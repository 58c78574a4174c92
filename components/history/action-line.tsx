import { Citations } from "@/components/findings/evidence";
import { clusterPath } from "@/components/paths";
import { OutcomeStatus, Progress, ResultStatus } from "@/components/remedies/action-status";
import { StopGroupButton } from "@/components/remedies/group-result";
import { Guards } from "@/components/remedies/plan-details";
import { remedyLabel } from "@/components/remedies/remedies";
import { Steps } from "@/components/remedies/steps";
import { Part } from "@/components/ui/headings";
import { Icon } from "@/components/ui/icon";
import { TextLink } from "@/components/ui/link";
import { Moment, shortObject } from "@/components/ui/text";
import { useScrollIntoView } from "@/components/ui/use-scroll-into-view";
import type { LinkProps } from "@/components/ui/use-url-state";
import type { Action } from "@/lib/api/actions";
import { clusterIdOf } from "@/lib/api/cluster-id";

interface Props {
  action: Action;
  isOpen: boolean;
  /** Set if the record's group has plans left to write. */
  mayGoOn: boolean;
  toggle: LinkProps;
}

export function ActionLine({ action, isOpen, mayGoOn, toggle }: Props) {
  const { at, actor, remedy, object, managementCluster, inMemory, reason, result, detail } = action;
  const place = [managementCluster, object.split("/")[1]].filter(Boolean).join(" / ");
  const where = [place, inMemory && "in memory"].filter(Boolean).join(", ");
  const row = useScrollIntoView(isOpen);
  return (
    <li ref={row} className="wrap-anywhere">
      <div className="relative grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-4 gap-y-1 px-4 py-2.5 hover:bg-page md:grid-cols-[11.5rem_minmax(0,1fr)_12rem_auto]">
        <div>
          <p className="font-semibold">{actor}</p>
          <p className="text-xs text-muted tabular-nums">
            <Moment at={at} />
          </p>
        </div>
        <div className="max-md:order-1 max-md:col-span-2">
          {/* The link stretches over the whole line. */}
          <a {...toggle} aria-expanded={isOpen} className="after:absolute after:inset-0">
            {remedy ? `${remedyLabel(remedy)}: ${shortObject(object)}` : "An unknown plan"}
          </a>
          <p className="truncate text-xs text-muted">
            {[where, result === "written" ? reason : detail].filter(Boolean).join(" · ")}
          </p>
        </div>
        <div className="flex flex-wrap gap-x-3 max-md:order-2 max-md:col-span-2 md:flex-col">
          <ResultStatus result={result} />
          <span className="text-xs">
            <OutcomeStatus action={action} />
          </span>
        </div>
        <Icon name={isOpen ? "up" : "down"} />
      </div>
      {mayGoOn && action.group && (
        <div className="flex flex-wrap items-center gap-x-4 gap-y-1 px-4 pb-2.5">
          <p className="text-muted">{`This is ${action.group.position} of a group of ${action.group.size}. The rest have not been written yet.`}</p>
          <StopGroupButton id={action.group.id} />
        </div>
      )}
      {isOpen && <ActionDetails action={action} />}
    </li>
  );
}

function ActionDetails({ action }: { action: Action }) {
  const { id, managementCluster, cluster, acknowledged, acknowledgements } = action;
  // A record of an earlier release has only the ids.
  const vouched = acknowledgements?.map(({ text }) => text) ?? acknowledged;
  const { namespace, name } = clusterIdOf(managementCluster, cluster);
  return (
    <div className="grid gap-x-10 gap-y-3 border-t border-line p-4 md:grid-cols-[3fr_2fr]">
      <h2 className="sr-only">The record</h2>
      <div className="flex flex-col gap-3">
        <Part title="Result">{action.detail}</Part>
        <Progress action={action} />
        <Part title="Reason">{action.reason || "None was given."}</Part>
        {vouched.length > 0 && (
          <Part title="Vouched for">
            {vouched.map((text) => (
              <p key={text}>{text}</p>
            ))}
          </Part>
        )}
        {action.findings?.map(({ id, summary, evidence }) => (
          <Part key={id} title="The finding at the time">
            <p>{summary}</p>
            <Citations citations={evidence} />
          </Part>
        ))}
        <Steps steps={action.steps} isRecord />
      </div>
      {action.guards.length > 0 && <Guards title="Checked at the time" guards={action.guards} />}
      <p className="text-xs text-muted md:col-span-2">
        Record <code>{id}</code>
        {action.group && ` · ${action.group.position} of a group of ${action.group.size}`}
        {cluster && (
          <>
            {" · "}
            <TextLink href={clusterPath({ managementCluster, namespace, name })}>{cluster}</TextLink>
          </>
        )}
      </p>
    </div>
  );
}
