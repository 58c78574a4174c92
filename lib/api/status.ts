// Everything that the public status page may show. Only a cluster's name comes from an object, and only if configured.
import { z } from "zod";

/** The states of a component or a cluster, the worst first. */
export const AVAILABILITIES = ["outage", "degraded", "unknown", "maintenance", "operational"] as const;
export type Availability = (typeof AVAILABILITIES)[number];

export type Trouble = "outage" | "degraded";
export const isTrouble = (state: Availability): state is Trouble => state === "outage" || state === "degraded";

const availability = z.enum(AVAILABILITIES);

const day = z.strictObject({
  date: z.iso.date().describe("In UTC"),
  state: z
    .enum([...AVAILABILITIES, "no-data"])
    .exclude(["unknown"])
    .describe("The worst that was observed"),
  observed: z
    .number()
    .describe("The share of the day so far for which every cluster's state was known, or one was in trouble"),
});

const component = z.strictObject({
  name: z.string(),
  state: availability,
  uptime: z.number().optional().describe("The share of the observed time that was not an outage"),
  history: z.array(day).describe("90 days, the oldest first"),
  clusters: z
    .array(z.strictObject({ name: z.string(), state: availability }))
    .optional()
    .describe("Only with showClusters"),
});

const phase = z.strictObject({
  state: availability,
  startedAt: z.iso.datetime(),
  endedAt: z.iso.datetime().optional().describe("Absent while it lasts"),
});

const incident = z.strictObject({
  id: z.string(),
  component: z.string(),
  state: z.enum(["outage", "degraded"]).describe("At its worst"),
  startedAt: z.iso.datetime(),
  endedAt: z.iso.datetime().optional().describe("Absent while it lasts"),
  resolved: z
    .boolean()
    .describe(
      "False if it goes on, if Refloat could no longer read its clusters, or if an affected cluster was removed",
    ),
  updatedAt: z.iso.datetime().describe("When its last phase began, or it was listed as ended"),
  phases: z.array(phase).describe("The last 20, the oldest first. They include the time between two spells of trouble"),
  text: z.string(),
});

const maintenance = z.strictObject({
  startsAt: z.iso.datetime(),
  endsAt: z.iso.datetime(),
  active: z.boolean().describe("It has begun"),
  components: z.array(z.string()).describe("Those that have a cluster in it"),
});

export const statusSummary = z.strictObject({
  title: z.string(),
  updatedAt: z.iso.datetime(),
  state: availability,
  verdict: z.string(),
  components: z.array(component),
  incidents: z.array(incident).describe("By startedAt, the newest first"),
  maintenance: z
    .array(maintenance)
    .optional()
    .describe("Only while a window is planned: those that have not ended, the soonest first"),
});

export type StatusDay = z.infer<typeof day>;
export type StatusComponent = z.infer<typeof component>;
export type StatusPhase = z.infer<typeof phase>;
export type StatusIncident = z.infer<typeof incident>;
export type StatusMaintenance = z.infer<typeof maintenance>;
export type StatusSummary = z.infer<typeof statusSummary>;
