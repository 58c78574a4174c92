// A server component: the Markdown parser never reaches the browser.
import type { ReactNode } from "react";
import Markdown, { type Components } from "react-markdown";
import { PageTitle } from "@/components/fleet/page-title";

const textOf = (node: ReactNode): string =>
  typeof node === "string" ? node : Array.isArray(node) ? node.map(textOf).join("") : "";

const COMPONENTS: Components = {
  h1: ({ children }) => <h1 className="text-2xl font-bold tracking-tight">{children}</h1>,
  h2: ({ children }) => (
    <h2
      id={textOf(children).toLowerCase().replaceAll(" ", "-")}
      className="mt-4 scroll-mt-4 border-t border-line pt-5 font-mono text-base font-semibold target:text-accent"
    >
      {children}
    </h2>
  ),
  ul: ({ children }) => <ul className="list-disc space-y-1 pl-5">{children}</ul>,
  ol: ({ children }) => <ol className="list-decimal space-y-1 pl-5">{children}</ol>,
  pre: ({ children }) => <pre className="rounded-md bg-raised p-3 whitespace-pre-wrap">{children}</pre>,
  code: ({ children }) => <code className="rounded-sm bg-raised text-xs">{children}</code>,
  // The other pages of the manual are not served, so only links within this one stay links.
  a: ({ href, children }) =>
    href?.startsWith("#") ? (
      <a href={href} className="text-link">
        {children}
      </a>
    ) : (
      children
    ),
};

export function RuleReference({ markdown }: { markdown: string }) {
  return (
    <article className="flex max-w-3xl flex-col gap-3 leading-6 wrap-anywhere">
      <PageTitle name="Rules" />
      <Markdown components={COMPONENTS}>{markdown}</Markdown>
    </article>
  );
}
