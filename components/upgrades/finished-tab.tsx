import { useQuery } from "@tanstack/react-query";
import { validOffset } from "@/components/ui/offset";
import { Pager } from "@/components/ui/pager";
import { Empty, Pending } from "@/components/ui/placeholder";
import { useUrlState } from "@/components/ui/use-url-state";
import { FinishedList } from "./finished-list";
import { finishedOptions, finishedRequest, ROWS_PER_PAGE, upgradesUrl } from "./upgrades-url";

export function FinishedTab() {
  const { state: url, linkTo } = useUrlState(upgradesUrl);
  const { data, error } = useQuery(finishedOptions(finishedRequest(url)));
  if (error || !data) return <Pending what="the finished upgrades" error={error} />;
  if (data.total === 0) return <Empty>No finished upgrade is on record.</Empty>;
  return (
    <>
      <FinishedList upgrades={data.upgrades} />
      <Pager
        label="Pages"
        offset={validOffset(url.offset)}
        total={data.total}
        size={ROWS_PER_PAGE}
        linkTo={(offset) => linkTo({ offset })}
      />
    </>
  );
}
