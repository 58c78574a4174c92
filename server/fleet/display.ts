import { z } from "zod";
import type { ClusterSummary } from "@/lib/api/clusters";
import { labelKey } from "@/lib/api/filters";
import { isLabelKey } from "@/lib/api/selector-syntax";
import type { ClusterLink } from "@/lib/api/views";
import { labelValue } from "@/lib/lists/labels";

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

/** What the config adds to a cluster, on pages and in alerts. */
export interface Display {
  /** The keys of the labels that say whose it is. */
  labels: string[];
  /** Each URL is a template. */
  links: ClusterLink[];
  /** By minor version, in place of the dates that Refloat ships. */
  endOfSupport?: Record<string, string>;
}

const isDistinct = (names: string[]): boolean => new Set(names).size === names.length;

export const labelsSetting = z
  .array(labelKey)
  .max(5)
  .refine(isDistinct, "a label is listed twice")
  .describe("Keys of the Clusters' labels that become columns, filters and alert labels");

const link = z.strictObject({
  name: z.string().min(1).max(40),
  url: z
    .string()
    .max(2000)
    .superRefine((template, context) => {
      const error = templateError(template);
      if (error) context.addIssue(error);
    })
    .describe("With {managementCluster}, {namespace}, {name} and {labels.KEY} for a cluster's own"),
});

export const linksSetting = z
  .array(link)
  .max(10)
  .refine((links) => isDistinct(links.map(({ name }) => name)), "two links have the same name")
  .describe("Shown on each cluster's page, and in its alerts");

export const endOfSupportSetting = z
  .record(z.string().regex(/^v1\.\d{1,3}$/), z.iso.date("expected a date, such as 2027-06-28"), {
    error: ({ code }) => (code === "invalid_key" ? "expected a minor version, such as v1.33" : undefined),
  })
  .describe("By minor version of Kubernetes: when its support ends, in place of the Kubernetes project's date");
