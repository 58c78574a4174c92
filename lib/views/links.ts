import type { ClusterSummary } from "@/lib/api/clusters";
import { isLabelKey } from "@/lib/api/selector-syntax";
import type { ClusterLink } from "@/lib/api/views";
import { labelValue } from "./labels";

/** A query may hold JSON, whose braces this leaves alone. */
const PLACEHOLDER = /\{([\w./-]+)\}/g;
const LABEL_PREFIX = "labels.";
const NAMES = ["managementCluster", "namespace", "name"] as const;

type Named = Pick<ClusterSummary, (typeof NAMES)[number] | "labels">;

const labelKeyOf = (placeholder: string): string | undefined =>
  placeholder.startsWith(LABEL_PREFIX) ? placeholder.slice(LABEL_PREFIX.length) : undefined;

function valueOf(cluster: Named, placeholder: string): string | undefined {
  const name = NAMES.find((name) => name === placeholder);
  return name ? cluster[name] : labelValue(cluster.labels, labelKeyOf(placeholder) ?? "");
}

const placeholdersIn = (template: string): string[] => [...template.matchAll(PLACEHOLDER)].map(([, word = ""]) => word);

/** What is wrong with the URL of a link in the config, if anything. */
export function templateError(template: string): string | undefined {
  if (!/^https?:\/\//i.test(template) || !URL.canParse(template.replace(PLACEHOLDER, "x")))
    return "expected a URL that starts with http:// or https://";
  const unknown = placeholdersIn(template).find(
    (word) => !NAMES.some((name) => name === word) && !isLabelKey(labelKeyOf(word) ?? ""),
  );
  return unknown && `{${unknown}} is unknown. Write {managementCluster}, {namespace}, {name} or {labels.KEY}`;
}

/** A link that needs a label which the cluster lacks is left out, because it would lead to the wrong place. */
export const linksFor = (cluster: Named, templates: readonly ClusterLink[]): ClusterLink[] =>
  templates.flatMap(({ name, url: template }) => {
    if (placeholdersIn(template).some((word) => !valueOf(cluster, word))) return [];
    // Through a Buffer, because encodeURIComponent throws on half a surrogate pair, which a dump may hold.
    const encode = (word: string) => encodeURIComponent(Buffer.from(valueOf(cluster, word) ?? "").toString());
    const url = URL.parse(template.replace(PLACEHOLDER, (_, word: string) => encode(word)));
    return url ? [{ name, url: url.href }] : [];
  });
