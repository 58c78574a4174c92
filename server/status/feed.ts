// Written out, because the feed libraries want an absolute link, and the page names no address.
import escape from "escape-html";
import type { StatusSummary } from "@/lib/api/status";

export function renderFeed({ title, updatedAt, incidents }: StatusSummary): string {
  const id = escape(`urn:refloat:status:${encodeURIComponent(title)}`);
  const link = '<link href="../status"/>';
  const entries = incidents.map(
    (incident) =>
      `<entry><id>${id}:${escape(incident.id)}</id><title>${escape(incident.text)}</title>${link}` +
      `<published>${incident.startedAt}</published><updated>${incident.updatedAt}</updated></entry>`,
  );
  return (
    `<?xml version="1.0" encoding="utf-8"?>\n<feed xmlns="http://www.w3.org/2005/Atom"><id>${id}</id><title>${escape(title)}</title>${link}` +
    `<author><name>${escape(title)}</name></author><updated>${updatedAt}</updated>${entries.join("")}</feed>\n`
  );
}
