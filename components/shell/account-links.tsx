import { withBasePath } from "@/components/paths";
import { Link } from "@/components/ui/link";
import type { WhoAmI } from "@/lib/api/identity";

const LOOK = "py-2 whitespace-nowrap hover:text-ink";

export function AccountLinks({ me: { name, signedInBy, signOutUrl } }: { me: WhoAmI }) {
  if (signedInBy === "local") return null;
  return (
    <nav aria-label="Account" className="flex min-w-0 items-center gap-3 text-xs text-muted">
      <Link href="/whoami" title={name} className={`max-w-40 truncate font-medium text-ink ${LOOK}`}>
        {name}
      </Link>
      {signOutUrl ? (
        <a href={signOutUrl} className={LOOK}>
          Sign out
        </a>
      ) : (
        <form method="post" action={withBasePath("/auth/sign-out")}>
          <button className={`cursor-pointer ${LOOK}`}>Sign out</button>
        </form>
      )}
    </nav>
  );
}
