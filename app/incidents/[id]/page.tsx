import { page } from "@/app/_server/access";
import { withPolled } from "@/app/_server/prefetched";
import { recordOptions } from "@/components/incident/incident-api";
import { IncidentPage } from "@/components/incident/incident-page";

export default page(async ({ incidents }, { params }: { params: Promise<{ id: string }> }) => {
  const id = (await params).id.slice(0, 100);
  return withPolled(recordOptions(id).queryKey, () => incidents.record(id), <IncidentPage id={id} />);
});
