import NextLink from "next/link";
import type { ComponentProps } from "react";
import { withBasePath, withQuery } from "@/components/paths";
import type { Reads } from "@/server/features/operations";

/** A link that never prefetches, because each page is rendered for its request, and a list holds many links. */
export function Link(props: ComponentProps<typeof NextLink>) {
  return <NextLink prefetch={false} {...props} />;
}

interface DownloadProps<Path extends keyof Reads> {
  path: Path;
  query: Reads[Path]["input"];
  children: string;
}

export function DownloadLink<Path extends keyof Reads>({ path, query, children }: DownloadProps<Path>) {
  const href = withBasePath(withQuery(path, query));
  return (
    <a download href={href} className="control content-center font-medium whitespace-nowrap text-ink hover:bg-raised">
      {children}
    </a>
  );
}

/** An underlined link within text. It also takes what `linkTo` of `useUrlState` gives. */
export function TextLink({ className = "", ...props }: ComponentProps<typeof Link>) {
  return <Link {...props} className={`text-link ${className}`} />;
}
