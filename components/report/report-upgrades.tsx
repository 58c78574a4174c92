import { useQuery } from "@tanstack/react-query";
import { queryString } from "@/components/live/api";
import { Link } from "@/components/ui/link";
import { Empty, Pending } from "@/components/ui/placeholder";
import { Section } from "@/components/ui/section";
import { FinishedList } from "@/components/upgrades/finished-list";
import { finishedOptions } from "@/components/upgrades/upgrades-url";
import type { Report, ReportQuery } from "@/lib/api/incidents";
import { count } from "@/lib/api/words";

const MOST_SHOWN = 10;

export function ReportUpgrades({ report: { since, until }, query }: { report: Report; query: ReportQuery }) {
  const { managementCluster, labelSelector } = query;
  // A report up to the present ends later at each refresh, which would make this another query each time.
  const period = { since, until: query.until && until };
  const { data, error } = useQuery(finishedOptions({ ...period, managementCluster, labelSelector, limit: MOST_SHOWN }));
  return (
    <Section title={data ? count(data.total, "finished upgrade") : "Finished upgrades"}>
      {(error || !data) && <Pending what="the upgrades" error={error} />}
      {data?.total === 0 && <Empty>Refloat saw no upgrade end in this time.</Empty>}
      {data && data.total > 0 && <FinishedList upgrades={data.upgrades} />}
      {data && data.total > MOST_SHOWN && (
        <Link
          href={`/upgrades?${queryString({ tab: "finished", managementCluster, labelSelector })}`}
          className="text-link self-start text-xs text-muted"
        >
          These are the last {MOST_SHOWN}. See all finished upgrades
        </Link>
      )}
    </Section>
  );
}
