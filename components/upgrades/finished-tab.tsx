import { useQuery } from "@tanstack/react-query";

export function FinishedTab() {
  const { state: url, linkTo } = useUrlState(upgradesUrl);
  const { data, error } = useQuery(finishedOptions(finishedRequest(url)));
  if (error || !data) return <Pending what="the finished upgrades" error={error} />;
  if (data.total === 0) return <Empty>No finished upgrade is on record.</Empty>;
  return (
    <>
      <FinishedList upgrades={data.upgrades} />
      <Pager label="Pages" offset={validOffset(url.offset)} total={data.total} size={ROWS_PER_PAGE} linkTo={(offset) => linkTo({ offset })} />
    </>
  );
}
