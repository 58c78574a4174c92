// Documents are built as a syntax tree, so the serializer escapes whatever a cluster or a person wrote.
import type { BlockContent, Heading, List, PhrasingContent } from "mdast";
import { gfmToMarkdown } from "mdast-util-gfm";
import { toMarkdown } from "mdast-util-to-markdown";

export type Inline = PhrasingContent | string | false | undefined;

const phrasing = (parts: readonly Inline[]): PhrasingContent[] =>
  parts.flatMap((part) => (typeof part === "string" ? { type: "text", value: part } : part || []));

export const paragraph = (...parts: Inline[]): BlockContent => ({ type: "paragraph", children: phrasing(parts) });

export const heading = (depth: Heading["depth"], text: string): BlockContent => ({
  type: "heading",
  depth,
  children: phrasing([text.replace(/\s+/g, " ")]),
});

export const code = (value: string): PhrasingContent => ({ type: "inlineCode", value: value.replace(/\s+/g, " ") });

export const link = (url: string, text: string): PhrasingContent => ({ type: "link", url, children: phrasing([text]) });

/** Unlike escaped text, a code block keeps its line breaks, and no site turns a URL or an @name in it into a link. */
export const verbatim = (value: string): BlockContent => ({ type: "code", lang: "text", value });

export const list = (items: readonly BlockContent[][]): List => ({
  type: "list",
  spread: false,
  children: items.map((children) => ({ type: "listItem", spread: false, children })),
});

export const section = (title: string, items: readonly BlockContent[][], ifEmpty: string): BlockContent[] => [
  heading(2, title),
  items.length > 0 ? list(items) : paragraph(ifEmpty),
];

export const render = (children: BlockContent[]): string =>
  toMarkdown({ type: "root", children }, { bullet: "-", extensions: [gfmToMarkdown()] });
