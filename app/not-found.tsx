import { PageTitle } from "@/components/shell/page-title";
import { Link } from "@/components/ui/link";
import { PageHeading } from "@/components/ui/page-heading";

export default function NotFound() {
  return (
    <>
      <PageTitle name="Not found" />
      <PageHeading title="There is no such page">
        <Link href="/" className="text-link">
          Go to Triage
        </Link>
      </PageHeading>
    </>
  );
}
