import { z } from "zod";
import { tryParseJson } from "@/lib/api/json";
import { defineOperation } from "@/server/features/operation";
import { QUERIES, type ViewRequest } from "@/server/features/queries";
import { eventStreamResponse } from "@/server/features/responses";
import { validate } from "./perform";
import type { FullCall } from "./services";

const MOST_VIEWS_PER_STREAM = 12;

/** What Triage shows at first. */
const DEFAULT_VIEWS: ViewRequest[] = [{ view: "fleet" }, { view: "triage", limit: 30 }];

const VIEWS = Object.entries(QUERIES).map(([name, { input, viewInput }]) =>
  z.object({ view: z.literal(name), ...input, ...viewInput }),
);

const viewAsJson = z
  .string()
  .transform(tryParseJson)
  .refine((request) => request !== undefined, "Expected JSON")
  .pipe(
    z.discriminatedUnion("view", VIEWS as [(typeof VIEWS)[number]]),
  ) as z.ZodType<unknown> as z.ZodType<ViewRequest>;

const streamedViews = z.object({ view: z.array(viewAsJson).max(MOST_VIEWS_PER_STREAM).default(DEFAULT_VIEWS) });

export const getView = defineOperation({
  route: "GET /api/internal/view",
  summary: "One view, for a page that cannot wait for the stream",
  query: z.strictObject({ view: viewAsJson }),
  result: z.unknown(),
  run: ({ reader }: FullCall, { view }) => reader.view(view),
});

export const streamViews = defineOperation({
  route: "GET /api/v1/stream",
  summary: "Server-sent events: each view at once, and again when it changes",
  description: "The views serve Refloat's own pages, and may change.",
  query: z.strictObject({
    view: z
      .preprocess((value) => [value].flat(), z.array(z.string()))
      .optional()
      .describe("Each a view's request, as JSON. Default: those of Triage"),
    expectedUser: z.string().optional().describe("Refuse the stream if someone else is signed in"),
  }),
  result: "text/event-stream",
  refusals: { 409: "The caller is not the expected user", 429: "The caller holds too many streams" },
  run({ caller, visit, reader, request, streams, guardStream }: FullCall, query) {
    const views = validate(streamedViews, query, "Invalid query").view;
    // Next never closes the body of an answer to HEAD, so a real stream would count against the caller's limit for ever.
    if (request.method === "HEAD") return eventStreamResponse(new ReadableStream());
    return eventStreamResponse(
      guardStream(caller, visit, request.signal, (ending) => streams.open(reader, views, ending)),
    );
  },
});
