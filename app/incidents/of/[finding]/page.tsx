// Where an alert's link leads.
import { redirect } from "next/navigation";
import { createLoader, parseAsString, type SearchParams } from "nuqs/server";
import { page } from "@/app/_server/access";
import { incidentPath, triagePath } from "@/components/paths";
import { isDatabaseDown } from "@/lib/api/problem";

const loadUrl = createLoader({ since: parseAsString });

interface Props {
  params: Promise<{ finding: string }>;
  searchParams: Promise<SearchParams>;
}

export default page(async ({ fleet, ask }, { params, searchParams }: Props) => {
  const id = (await params).finding.slice(0, 100);
  const since = (await loadUrl(searchParams)).since ?? undefined;
  // Triage needs no database, and says so if the finding is not listed.
  const incident = await ask("/api/internal/incident-of-alert", { findingId: id, since }).catch((error: unknown) => {
    if (!isDatabaseDown(error)) throw error;
  });
  const severity = fleet.get("finding", { id })?.severity ?? "warning";
  return redirect(incident?.id ? incidentPath(incident.id) : triagePath({ id, severity }));
});
