import { PageTitle } from "@/components/shell/page-title";
import { Link } from "@/components/ui/link";
import { PageHeading } from "@/components/ui/page-heading";
import { openPage } from "./_server/access";

export default openPage(({ access }) => (
  <>
    {access ? <PageTitle name="Not found" /> : <title>Not found · Refloat</title>}
    <PageHeading title="There is no such page">
      <Link href="/" className="text-link">
        Go to Triage
      </Link>
    </PageHeading>
  </>
));
