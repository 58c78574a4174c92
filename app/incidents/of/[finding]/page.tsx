// Where an alert's link leads.
import { redirect } from "next/navigation";
import { createLoader, parseAsString } from "nuqs/server";
import { page, type UrlProps } from "@/app/_server/access";
import { incidentPath, triagePath } from "@/components/paths";
import { isDatabaseDown } from "@/lib/api/problem";

const loadUrl = createLoader({ since: parseAsString });

export default page(async ({ fleet, ask }, { params, searchParams }: UrlProps<{ finding: string }>) => {
  const id = (await params).finding.slice(0, 100);
  const since = (await loadUrl(searchParams)).since ?? undefined;
  // Triage needs no database, and says so if the finding is not listed.
  const incident = await ask("/api/internal/incident-of-alert", { findingId: id, since }).catch((error: unknown) => {
    if (!isDatabaseDown(error)) throw error;
  });
  const severity = fleet.get("finding", { id })?.severity ?? "warning";
  return redirect(incident?.id ? incidentPath(incident.id) : triagePath({ id, severity }));
});
