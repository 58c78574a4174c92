// The status page and its companions, as plain responses. The console and the status port both serve these.
import { createHash } from "node:crypto";
import escape from "escape-html";
import { toJson } from "@/lib/api/json";
import type { Availability, StatusSummary } from "@/lib/api/status";
import { PAGE_HEADERS, renderPage } from "./page";
import { STATE_WORDS, STYLE_SOURCE } from "./page-style";

/** The feed's links are absolute, because many feed readers resolve no others. */
export function renderFeed({ title, updatedAt, incidents }: StatusSummary, siteUrl: string): string {
  const id = escape(`urn:refloat:status:${encodeURIComponent(title)}`);
  const link = `<link href="${escape(siteUrl)}/status"/>`;
  const entries = incidents.map(
    (incident) =>
      `<entry><id>${id}:${escape(incident.id)}</id><title>${escape(incident.text)}</title>${link}` +
      `<published>${incident.startedAt}</published><updated>${incident.updatedAt}</updated></entry>`,
  );
  return (
    `<?xml version="1.0" encoding="utf-8"?>\n<feed xmlns="http://www.w3.org/2005/Atom"><id>${id}</id><title>${escape(title)}</title>${link}` +
    `<link rel="self" href="${escape(siteUrl)}/status/feed.atom"/>` +
    `<author><name>${escape(title)}</name></author><updated>${updatedAt}</updated>${entries.join("")}</feed>\n`
  );
}

interface Options {
  summary: () => StatusSummary;
  isPublic: boolean;
  /** Says that the fleet is not a live one. */
  notice?: string;
  publicUrl?: string;
}

const MAX_AGE_SECONDS = 15;
const BADGE_COLOURS: Record<Availability, string> = {
  operational: "#15803d",
  maintenance: "#1d4ed8",
  degraded: "#b45309",
  outage: "#b91c1c",
  unknown: "#475569",
};

async function renderBadge({ state }: StatusSummary): Promise<string> {
  // Its tables of letter widths take 4 MB, and few ask for a badge.
  const { makeBadge } = await import("badge-maker");
  return makeBadge({ label: "clusters", message: STATE_WORDS[state].toLowerCase(), color: BADGE_COLOURS[state] });
}

type Render = (summary: StatusSummary, siteUrl: string) => string | Promise<string>;

const sha256 = (text: string) => createHash("sha256").update(text).digest("base64");

const POLICY = `default-src 'none'; style-src ${STYLE_SOURCE}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`;

export type StatusSite = ReturnType<typeof createStatusSite>;

export function createStatusSite({ summary, isPublic, notice, publicUrl }: Options) {
  const documents = new Map<string, [Record<string, string>, Render]>([
    ["/status", [PAGE_HEADERS, (current) => renderPage(current, notice)]],
    ["/status/summary.json", [{ "content-type": "application/json" }, (current) => toJson(current)]],
    ["/status/feed.atom", [{ "content-type": "application/atom+xml; charset=utf-8" }, renderFeed]],
    ["/status/badge.svg", [{ "content-type": "image/svg+xml" }, renderBadge]],
  ]);
  const rendered = new Map<string, { from: StatusSummary; siteUrl: string; body: string; etag: string }>();

  return {
    /** Answers 404 for a path that is not exactly one of the site's own. `askedAt` is the URL before that path. */
    async respond(path: string, askedAt: string, ifNoneMatch?: string | null): Promise<Response> {
      // The page's links are relative, and would break below the slash.
      if (path === "/status/") return new Response(null, { status: 308, headers: { location: "../status" } });
      const [own, render] = documents.get(path) ?? [];
      if (!render) return new Response("Not found", { status: 404 });
      const [from, siteUrl] = [summary(), publicUrl ?? askedAt];
      let document = rendered.get(path);
      if (document?.from !== from || document.siteUrl !== siteUrl) {
        const body = await render(from, siteUrl);
        rendered.set(path, (document = { from, siteUrl, body, etag: `"${sha256(body)}"` }));
      }
      const headers = {
        ...own,
        etag: document.etag,
        "cache-control": `${isPublic ? "public" : "private"}, max-age=${MAX_AGE_SECONDS}`,
        "content-security-policy": POLICY,
        "x-content-type-options": "nosniff",
        ...(isPublic && { "access-control-allow-origin": "*" }),
      };
      return ifNoneMatch?.includes(document.etag)
        ? new Response(null, { status: 304, headers })
        : new Response(document.body, { headers });
    },
  };
}
