import { redirect } from "next/navigation";
import { createLoader, parseAsString } from "nuqs/server";
import { openPage, type UrlProps } from "@/app/_server/access";
import { SignInPage } from "@/components/account/sign-in-page";

const loadUrl = createLoader({ returnTo: parseAsString, failure: parseAsString, signedOut: parseAsString });

export default openPage(
  async ({ me, sessionProblem, signsPeopleIn, hasDatabase, returnUrl }, { searchParams }: UrlProps) => {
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
