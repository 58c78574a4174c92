import { z } from "zod";
import { labelKey } from "@/lib/api/label-selector";
import type { ClusterLink } from "@/lib/api/views";
import { templateError } from "@/lib/views/links";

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
