import { page } from "@/app/_server/access";
import { Prefetched } from "@/app/_server/prefetched";
import { recordOptions } from "@/components/incident/incident-api";
import { IncidentPage } from "@/components/incident/incident-page";

export default page(async (_, { params }: { params: Promise<{ id: string }> }) => {
  const id = (await params).id.slice(0, 100);
  return (
    <Prefetched polled={[recordOptions(id)]}>
      <IncidentPage id={id} />
    </Prefetched>
  );
});
