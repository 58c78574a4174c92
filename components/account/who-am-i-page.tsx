import { PageTitle } from "@/components/fleet/page-title";
import { PageHeading, Section } from "@/components/ui/headings";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import type { WhoAmI } from "@/lib/api/identity";

const ORIGINS: Record<WhoAmI["signedInBy"], string> = {
  local: "Sign-in is off, so you are taken to be the user who started Refloat.",
  oidc: "Signed in through your identity provider.",
  proxy: "Signed in through the proxy in front of Refloat.",
  token: "An API token. Its rights count as far as its owner still has them.",
  jwt: "A JWT that Refloat's config binds.",
};

export function WhoAmIPage({ me: { name, signedInBy, groups, groupsWithheld, rights, expiresAt } }: { me: WhoAmI }) {
  return (
    <>
      {rights.length > 0 ? <PageTitle name="Who am I" /> : <title>Who am I · Refloat</title>}
      <PageHeading above="Who am I" title={name}>
        {ORIGINS[signedInBy]} {expiresAt && `The session ends by ${expiresAt.slice(0, 16).replace("T", " ")} UTC.`}
      </PageHeading>
      {groupsWithheld && (
        <Notice tone="warning" title="Your identity provider withheld your groups.">
          You are in more than it puts in a token, so no binding to a group applies to you. Ask its administrator to
          send only the groups that are assigned to Refloat.
        </Notice>
      )}
      {rights.length === 0 ? (
        <Notice tone="warning" title="You have no access.">
          No binding names you or any of your groups. Send this page to whoever runs Refloat.
        </Notice>
      ) : (
        <Section title="Rights">
          <Rights rights={rights} />
          <p className="text-muted">
            A viewer reads, plans included. An operator also runs remedies and silences findings. Providers and
            cluster-scoped objects take all namespaces.
          </p>
        </Section>
      )}
      {rights.length > 0 && (signedInBy === "oidc" || signedInBy === "proxy") && (
        <p>
          <TextLink href="/tokens">API tokens</TextLink> let your scripts and assistants use some of these rights.
        </p>
      )}
      <Section title={`Groups (${groups.length})`}>
        {groups.length === 0 ? (
          <p className="text-muted">Refloat was told of none.</p>
        ) : (
          <ul className="flex flex-wrap gap-1.5 wrap-anywhere">
            {[...new Set(groups)].sort().map((group) => (
              <li key={group} className="rounded border border-line bg-surface px-2 py-0.5">
                {group}
              </li>
            ))}
          </ul>
        )}
      </Section>
    </>
  );
}

const COLUMNS = ["Role", "Management clusters", "Namespaces", "Through"];

const spell = (patterns: string[]): string => (patterns.includes("*") ? "All" : patterns.join(", "));

function Rights({ rights }: Pick<WhoAmI, "rights">) {
  return (
    <div className="rounded-lg border border-line bg-surface">
      <table className="w-full text-left max-sm:text-xs">
        <thead className="text-xs text-muted max-sm:text-[0.6875rem]">
          <tr>
            {COLUMNS.map((column) => (
              <th key={column} scope="col" className="px-1.5 py-2 font-medium sm:px-4">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rights.map(({ role, managementClusters, namespaces, through }, row) => (
            <tr key={row} className="border-t border-line align-top wrap-anywhere *:px-1.5 *:py-2 sm:*:px-4">
              <td className="font-medium whitespace-nowrap capitalize">{role}</td>
              <td>{spell(managementClusters)}</td>
              <td>{spell(namespaces)}</td>
              <td>{through.join(", ")}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
