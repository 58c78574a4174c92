import { PageTitle } from "@/components/fleet/page-title";
import { PageHeading } from "@/components/ui/headings";
import { TextLink } from "@/components/ui/link";
import { openPage } from "./_server/access";

export default openPage(({ access }) => (
  <>
    {access ? <PageTitle name="Not found" /> : <title>Not found · Refloat</title>}
    <PageHeading title="There is no such page">
      <TextLink href="/">Go to Triage</TextLink>
    </PageHeading>
  </>
));
