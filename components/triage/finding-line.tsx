import { clustersOf, FindingBody } from "@/components/findings/finding-card";
import { DueIn, FindingStatus, Impact, StaleMark } from "@/components/findings/finding-marks";
import { OwnerNote } from "@/components/findings/incident-buttons";
import { Elapsed } from "@/components/fleet/elapsed";
import { useShortName } from "@/components/fleet/fleet-context";
import { Place } from "@/components/fleet/place";
import { clusterPath } from "@/components/paths";
import { RemedyButtons } from "@/components/remedies/remedy-buttons";
import { SilenceButton } from "@/components/silences/silence-buttons";
import { SilenceNote } from "@/components/silences/silence-note";
import { Icon } from "@/components/ui/icon";
import { Link } from "@/components/ui/link";
import { Name, splitObject } from "@/components/ui/text";
import { useScrollIntoView } from "@/components/ui/use-scroll-into-view";
import type { LinkProps } from "@/components/ui/use-url-state";
import type { FindingRow } from "@/lib/api/views";
import { count } from "@/lib/api/words";

interface Props {
  finding: FindingRow;
  isOpen: boolean;
  toggle: LinkProps;
}

export const LINE_GRID =
  "relative grid grid-cols-[5rem_minmax(0,1fr)_auto] items-center gap-x-2 gap-y-1 px-4 py-2.5 hover:bg-page md:gap-x-4 md:grid-cols-[5.5rem_12rem_minmax(0,1fr)_auto]";

export function FindingLine({ finding, isOpen, toggle }: Props) {
  const [firstEvidence] = finding.evidence;
  const row = useScrollIntoView(isOpen);
  return (
    <li
      ref={row}
      className={`relative scroll-my-16 ${isOpen ? "before:absolute before:inset-y-0 before:z-1 before:w-0.75 before:bg-muted" : ""}`}
    >
      <div className={`${LINE_GRID} ${finding.stale ? "hatched" : ""}`}>
        <FindingStatus finding={finding} />
        <Subject finding={finding} />
        <div className="flex gap-x-4 gap-y-2 max-md:order-last max-md:col-span-3 max-md:flex-col md:items-center">
          <div className="min-w-0 grow">
            <SummaryLink summary={finding.summary} isOpen={isOpen} toggle={toggle} />
            <p className="truncate text-xs text-muted">
              <OwnerNote incident={finding.incident} />
              <Impact finding={finding} />
              {firstEvidence?.detail}
            </p>
            {finding.silence && <SilenceNote silence={finding.silence} />}
          </div>
          <RemedyButtons
            offers={finding.remedies}
            namesPlace={finding.move !== undefined}
            className="z-1 w-fit shrink-0"
          />
        </div>
        <div className="flex items-center justify-end gap-3 md:min-w-24">
          {finding.stale && <StaleMark />}
          <div className="flex flex-col items-end">
            <Elapsed {...finding} />
            {finding.dueAt && <DueIn dueAt={finding.dueAt} managementCluster={finding.managementCluster} />}
          </div>
          <Icon name={isOpen ? "up" : "down"} />
        </div>
      </div>
      {isOpen && (
        <div className="border-t border-line bg-page p-4">
          <FindingBody finding={finding}>{!finding.dueAt && <SilenceButton finding={finding} />}</FindingBody>
        </div>
      )}
    </li>
  );
}

/** The link stretches over the whole row. Except on a phone, a folded row gives its summary one line. */
export function SummaryLink({ summary, isOpen, toggle }: Omit<Props, "finding"> & { summary: string }) {
  return (
    <a
      {...toggle}
      aria-expanded={isOpen}
      title={isOpen ? undefined : summary}
      className={`block wrap-anywhere after:absolute after:inset-0 ${isOpen ? "" : "md:truncate"}`}
    >
      {summary}
    </a>
  );
}

/** The one cluster that the finding holds up, else how many, else the object at fault. */
function Subject({ finding }: { finding: FindingRow }) {
  const { managementCluster, clusterCount, object, move } = finding;
  const only = clusterCount === 1 ? clustersOf(finding)[0] : undefined;
  const short = useShortName();
  return (
    <div className="flex flex-col items-start font-semibold">
      {only ? (
        <Link href={clusterPath(only)} className="z-1 -my-0.5 flex max-w-full py-0.5 hover:underline">
          <Name>{only.name}</Name>
        </Link>
      ) : (
        <Name>{clusterCount > 0 ? count(clusterCount, "cluster") : splitObject(object).name}</Name>
      )}
      {move ? (
        <Name
          className="text-xs font-normal text-muted"
          title={`${move.source} → ${move.target}`}
        >{`${short(move.source)} → ${short(move.target)}`}</Name>
      ) : (
        <Place managementCluster={managementCluster} className="text-xs font-normal text-muted">
          {only?.namespace}
        </Place>
      )}
    </div>
  );
}
