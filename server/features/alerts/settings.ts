import { z } from "zod";
import { labelSelectorText } from "@/lib/api/filters";
import { SEVERITIES } from "@/lib/api/vocabulary";
import { seconds } from "@/lib/kube/time";
import { duration } from "@/server/auth/settings";

const text = z.string().min(1);

const LABEL_NAME = /^[a-zA-Z]\w*$/;

const receiver = z
  .strictObject({
    name: text.max(100).optional().describe("A renamed receiver is sent every open finding again. Default: its type"),
    type: z.enum(["alertmanager", "slack", "webhook"]),
    url: text.optional().describe("It may hold user:password@. Give one of url, urlFile and urlEnv"),
    urlFile: text.optional().describe("A file that holds the URL. It is read for each request"),
    urlEnv: text.optional().describe("An environment variable that holds the URL"),
    tokenFile: text.optional().describe("A file that holds a bearer token"),
    tokenEnv: text.optional().describe("An environment variable that holds a bearer token"),
    minSeverity: z.enum(SEVERITIES).default("warning"),
    labelSelector: labelSelectorText.optional().describe("It hears only of findings that hold up such a cluster"),
    heartbeat: z
      .union([z.literal(false), duration.refine((time) => time >= seconds(1), "expected at least 1s, or false")], {
        error: "expected a duration such as 1m, or false",
      })
      .optional()
      .describe("How often to show that Refloat is alive. Default: 1m for Alertmanager, else false"),
    labels: z
      .record(z.string().regex(LABEL_NAME), text, {
        error: "expected names of letters, digits and _, with text values",
      })
      .optional()
      .describe("Added to each alert, unless its cluster has that label. Alertmanager only"),
  })
  .refine(({ url, urlFile, urlEnv }) => [url, urlFile, urlEnv].filter(Boolean).length === 1, {
    error: "expected one of url, urlFile and urlEnv",
  })
  .refine(({ tokenFile, tokenEnv }) => !(tokenFile && tokenEnv), "expected tokenFile or tokenEnv, and not both")
  .refine(({ type, labels }) => !labels || type === "alertmanager", "only Alertmanager takes labels");

export type ReceiverSettings = z.infer<typeof receiver>;

export const nameOf = ({ name, type }: ReceiverSettings): string => name ?? type;

export const alertSettings = z.strictObject({
  receivers: z
    .array(receiver)
    .max(20)
    .refine((list) => new Set(list.map(nameOf)).size === list.length, "give each receiver a name of its own")
    .default([]),
  resolveAfter: duration
    .prefault("5m")
    .describe("The least time that a fault must stay away before its finding, incident and alert end"),
});

export type AlertSettings = z.infer<typeof alertSettings>;
