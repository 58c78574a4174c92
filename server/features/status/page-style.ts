import { createHash } from "node:crypto";
import type { Availability } from "@/lib/api/status";

export const STATE_WORDS: Record<Availability | "no-data", string> = {
  operational: "Operational",
  maintenance: "Under maintenance",
  degraded: "Degraded",
  outage: "Outage",
  unknown: "Unknown",
  "no-data": "No data",
};

// Inline, so that the page is one request and needs nothing of the console's.
export const STYLE = `
:root { color-scheme: light dark; --page: #f8fafc; --card: #fff; --line: #e2e8f0; --text: #0f172a; --quiet: #475569;
  --operational: #15803d; --maintenance: #1d4ed8; --degraded: #b45309; --outage: #b91c1c; --unknown: #475569; --no-data: #cbd5e1 }
@media (prefers-color-scheme: dark) {
  :root { --page: #0b1120; --card: #111a2e; --line: #26334d; --text: #e2e8f0; --quiet: #94a3b8;
    --operational: #4ade80; --maintenance: #93c5fd; --degraded: #fbbf24; --outage: #f87171; --unknown: #94a3b8; --no-data: #334155 }
}
* { box-sizing: border-box; margin: 0 }
body { background: var(--page); color: var(--text); font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
main { max-width: 48rem; margin: auto; padding: 2rem 1rem }
h1 { font-size: 1.625rem; line-height: 1.25; margin: .25rem 0 }
h2 { color: var(--quiet); font-size: .875rem; margin: 2rem 0 .5rem }
h3 { font-size: 1rem }
a { color: inherit }
ul { list-style: none; padding: 0 }
.card { background: var(--card); border: 1px solid var(--line); border-radius: .5rem }
.card > li, p.card { padding: 1rem }
.card > li + li { border-top: 1px solid var(--line) }
.row { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 1rem }
.quiet, footer { color: var(--quiet); font-size: .875rem }
.state { color: var(--tone); font-weight: 600 }
.days { display: flex; align-items: end; gap: 2px; height: 1.75rem; margin: .5rem 0 .25rem }
.days span { flex: 1; height: 45%; border-radius: 1px; background: var(--tone) }
.days .degraded { height: 72% } .days .outage { height: 100% } .days .no-data { height: 12% }
.days .partial { background: repeating-linear-gradient(var(--tone) 0 2px, transparent 2px 4px) }
.clusters, .phases { margin-top: .5rem; font-size: .875rem }
.phases time { font-variant-numeric: tabular-nums; margin-right: .5rem }
footer { margin-top: 2rem }
${["operational", "maintenance", "degraded", "outage", "unknown", "no-data"].map((state) => `.${state} { --tone: var(--${state}) }`).join("\n")}
@media (max-width: 30rem) { .days { gap: 1px } }
`;

/** What a Content-Security-Policy must name to allow it. */
export const STYLE_SOURCE = `'sha256-${createHash("sha256").update(STYLE).digest("base64")}'`;
