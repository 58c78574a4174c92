import type { z } from "zod";
import { statusSummary } from "@/lib/api/status";
import { defineOperation, type Call } from "@/server/features/operation";
import type { StatusSite } from "./status-site";

const statusDocument = <Path extends `/${string}`>(path: Path, summary: string, result: z.ZodType | string) =>
  defineOperation({
    route: `GET ${path}`,
    summary,
    description: "Open to anyone if auth.public lists status.",
    access: "status",
    result,
    empty: { 304: "It still has the ETag in If-None-Match", 307: "A browser is sent to sign in" },
    run: ({ status, request, consoleUrl }: Call & { status: StatusSite }) =>
      status.respond(path, consoleUrl, request.headers.get("if-none-match")),
  });

export const getStatusPage = statusDocument("/status", "The status page", "text/html");
export const getStatusSummary = statusDocument("/status/summary.json", "What the status page says", statusSummary);
export const getStatusFeed = statusDocument("/status/feed.atom", "Its public incidents", "application/atom+xml");
export const getStatusBadge = statusDocument("/status/badge.svg", "Its verdict as a badge", "image/svg+xml");
