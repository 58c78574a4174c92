import { redirect } from "next/navigation";
import { createLoader, parseAsString, type SearchParams } from "nuqs/server";
import { openPage } from "@/app/_server/access";
import { SignInPage } from "@/components/account/sign-in-page";

const loadUrl = createLoader({ returnTo: parseAsString, failure: parseAsString, signedOut: parseAsString });

export default openPage(
  async (
    { me, sessionProblem, signsPeopleIn, hasDatabase, returnUrl },
    { searchParams }: { searchParams: Promise<SearchParams> },
  ) => {
    const { returnTo, failure, signedOut } = await loadUrl(searchParams);
    // Another tab may have signed in meanwhile.
    if (me) redirect(returnUrl(returnTo));
    return (
      <SignInPage
        isUnavailable={signsPeopleIn && !hasDatabase}
        byProxy={!signsPeopleIn}
        returnTo={returnTo ?? "/"}
        failure={failure}
        sessionProblem={sessionProblem}
        hasSignedOut={signedOut !== null}
      />
    );
  },
);
