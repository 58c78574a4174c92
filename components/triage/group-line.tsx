import { clustersOf } from "@/components/findings/finding-card";
import { FindingStatus, StaleMark } from "@/components/findings/finding-marks";
import { UpdateButton } from "@/components/findings/incident-buttons";
import { Elapsed } from "@/components/fleet/elapsed";
import { useList } from "@/components/list/use-list";
import { useView } from "@/components/live/use-view";
import { GroupRemedyButtons } from "@/components/remedies/remedy-buttons";
import { LiftButton } from "@/components/silences/silence-buttons";
import { SilenceDialog } from "@/components/silences/silence-dialog";
import { DialogOpener } from "@/components/ui/dialog";
import { Icon } from "@/components/ui/icon";
import { Pending } from "@/components/ui/notice";
import type { FindingGroup, FindingRow, GroupMember } from "@/lib/api/views";
import { count } from "@/lib/api/words";
import { FindingLine, LINE_GRID, SummaryLink } from "./finding-line";
import { holds, isUnfolded, membersRequest, triageList } from "./triage-url";

/** Alike findings as one row, in the words of the oldest. It unfolds into a row for each. */
export function GroupLine({ first, group }: { first: FindingRow; group: FindingGroup }) {
  const { url, linkTo } = useList(triageList);
  const isOpen = isUnfolded(first, url);
  const toggle = linkTo({ group: isOpen ? null : group.key, ...(holds(first, url.finding) && { finding: null }) });
  const names = [...new Set(group.members.map(({ cluster }) => cluster))].join(", ");
  const isStale = group.members.some(({ stale }) => stale);
  const acknowledged = group.members.filter(({ incident }) => incident?.acknowledgedBy).length;
  const [evidence] = first.evidence;
  return (
    <li>
      <div className={`${LINE_GRID} ${isStale ? "hatched" : ""}`}>
        <FindingStatus finding={first} />
        <div>
          <p className="font-semibold">{count(group.clusterCount, "cluster")}, alike</p>
          <p className="truncate text-xs text-muted">{names}</p>
        </div>
        <div className="flex gap-x-4 gap-y-2 max-md:order-last max-md:col-span-3 max-md:flex-col md:items-center">
          <div className="min-w-0 grow">
            <SummaryLink summary={first.summary} isOpen={isOpen} toggle={toggle} />
            <p className="truncate text-xs text-muted">
              {acknowledged > 0 && (
                <span className="mr-2 font-medium text-ink">
                  {acknowledged} of {group.size} acknowledged
                </span>
              )}
              In {clustersOf(first)[0]?.name}, and {group.clusterCount - 1} alike{evidence && `: ${evidence.detail}`}
            </p>
          </div>
          <GroupRemedyButtons offers={group.offers} className="z-1 w-fit shrink-0" />
        </div>
        <div className="flex items-center justify-end gap-3 md:min-w-24">
          {isStale && <StaleMark />}
          <Elapsed {...first} />
          <Icon name={isOpen ? "up" : "down"} />
        </div>
      </div>
      {isOpen && (
        <div className="flex flex-col gap-3 border-t border-line bg-page p-2 sm:p-4">
          {!first.dueAt && <GroupButtons summary={first.summary} findings={group.members} />}
          <Members group={group} />
        </div>
      )}
    </li>
  );
}

function Members({ group }: { group: FindingGroup }) {
  const { url, linkTo } = useList(triageList);
  const { data: findings, error } = useView(membersRequest(group), { keepPrevious: true });
  if (!findings) return <Pending what="the findings" error={error} />;
  return (
    <>
      <ul aria-label="Alike findings" className="panel divide-y divide-line overflow-hidden">
        {findings.map((finding) => {
          const isOpen = finding.id === url.finding;
          const toggle = linkTo({ group: group.key, finding: isOpen ? null : finding.id });
          return <FindingLine key={finding.id} finding={finding} isOpen={isOpen} toggle={toggle} />;
        })}
      </ul>
      {group.size > group.members.length && (
        <p className="text-xs text-muted">
          These are the first {group.members.length} of {group.size}, and the group’s buttons apply to them only. Filter
          the list to reach the others.
        </p>
      )}
    </>
  );
}

/** What can be done to all the findings of a group at once, besides a remedy. */
function GroupButtons({ summary, findings }: { summary: string; findings: GroupMember[] }) {
  const own = findings.filter(({ maySilence }) => maySilence);
  const loud = own.filter(({ silence }) => !silence);
  const silenceIds = own.flatMap(({ silence }) => (silence && !silence.maintenance ? silence.id : []));
  const unacknowledged = own.flatMap(({ incident }) => (incident && !incident.acknowledgedBy ? incident.id : []));
  const share = ({ length }: unknown[]) => (length === findings.length ? `all ${length}` : `${length} of them`);
  return (
    <div className="flex flex-wrap items-center gap-2 empty:hidden">
      {unacknowledged.length > 0 && (
        <UpdateButton type="acknowledge" ids={unacknowledged}>{`Acknowledge ${share(unacknowledged)}`}</UpdateButton>
      )}
      {loud.length > 0 && (
        <DialogOpener dialog={(close) => <SilenceDialog summary={summary} findings={loud} onClose={close} />}>
          Silence {share(loud)}…
        </DialogOpener>
      )}
      {silenceIds.length > 0 && <LiftButton silenceIds={silenceIds} />}
    </div>
  );
}
