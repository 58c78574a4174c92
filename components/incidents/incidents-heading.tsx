import type { ReactNode } from "react";
import { PageTitle } from "@/components/shell/page-title";
import { Link } from "@/components/ui/link";
import { PageHeading } from "@/components/ui/page-heading";

const PAGES = { Incidents: "/incidents", Report: "/incidents/report" };

/** The list and the report each link to the other. */
export function IncidentsHeading({ title, children }: { title: keyof typeof PAGES; children: ReactNode }) {
  const other = title === "Report" ? "Incidents" : "Report";
  const link = (
    <Link href={PAGES[other]} className="control ml-auto content-center font-medium text-ink hover:bg-raised">
      {other === "Report" ? "Report" : "All incidents"}
    </Link>
  );
  return (
    <>
      <PageTitle name={title} />
      <PageHeading title={title} beside={link}>
        {children}
      </PageHeading>
    </>
  );
}
