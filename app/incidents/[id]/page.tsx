import { page, type UrlProps } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { recordOptions } from "@/components/history/history-url";
import { IncidentPage } from "@/components/history/incident-page";

export default page(async ({ me }, { params }: UrlProps<{ id: string }>) => {
  const id = (await params).id.slice(0, 100);
  return (
    <Prefetched polled={[recordOptions(id)]}>
      <IncidentPage id={id} user={me.name} />
    </Prefetched>
  );
});
