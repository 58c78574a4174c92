import { renderToStaticMarkup } from "react-dom/server";
import { formatDuration } from "@/lib/api/duration";
import type {
  Availability,
  StatusComponent,
  StatusDay,
  StatusIncident,
  StatusMaintenance,
  StatusPhase,
  StatusSummary,
} from "@/lib/api/status";
import { count, listNames } from "@/lib/api/words";
import { STATE_WORDS, STYLE } from "./page-style";

const REFRESH_SECONDS = 30;
const MOSTLY_OBSERVED = 0.95;

const ICONS: Record<Availability, string> = {
  operational: "✓",
  maintenance: "↻",
  degraded: "▲",
  outage: "◆",
  unknown: "?",
};

function State({ state, words = STATE_WORDS[state] }: { state: Availability; words?: string }) {
  return (
    <span className={`state ${state}`}>
      <span aria-hidden>{ICONS[state]}</span> {words}
    </span>
  );
}

const Time = ({ at }: { at: string }) => <time dateTime={at}>{`${at.slice(0, 10)} ${at.slice(11, 16)} UTC`}</time>;

function Day({ date, state, observed }: StatusDay) {
  const isPartial = state !== "no-data" && observed < MOSTLY_OBSERVED;
  const rest = isPartial ? `, and not fully observed for ${Math.round((1 - observed) * 100)}% of the day` : "";
  return <span className={isPartial ? `${state} partial` : state} title={`${date}: ${STATE_WORDS[state]}${rest}`} />;
}

function describeHistory(history: StatusDay[]): string {
  const tally = Object.entries(STATE_WORDS).map(([state, words]) => ({
    words,
    days: history.filter((day) => day.state === state).length,
  }));
  return tally.flatMap(({ words, days }) => (days > 0 ? `${words}: ${count(days, "day")}` : [])).join(". ");
}

function Component({ name, state, uptime, history, clusters }: StatusComponent) {
  return (
    <li>
      <div className="row">
        <h3>{name}</h3>
        <State state={state} />
      </div>
      <div className="days" role="img" aria-label={describeHistory(history)}>
        {history.map((day) => (
          <Day key={day.date} {...day} />
        ))}
      </div>
      <div className="row quiet">
        <span>Last {history.length} days</span>
        <span>{uptime === undefined ? "No data yet" : `Up ${(uptime * 100).toFixed(2)}% of the time observed`}</span>
      </div>
      {clusters && (
        <ul className="clusters">
          {clusters.map((cluster, index) => (
            <li key={index} className="row">
              {cluster.name} <State state={cluster.state} />
            </li>
          ))}
        </ul>
      )}
    </li>
  );
}

/** `after` is the time on the line above. The date is given only where it differs from that. */
function Phase({ state, startedAt, endedAt, after }: StatusPhase & { after: string }) {
  const isSameDay = startedAt.slice(0, 10) === after.slice(0, 10);
  const length = endedAt ? `for ${formatDuration(Date.parse(endedAt) - Date.parse(startedAt))}` : "since then";
  return (
    <li>
      <time dateTime={startedAt}>{startedAt.slice(isSameDay ? 11 : 0, 19).replace("T", " ")}</time>{" "}
      <State state={state} /> {length}
    </li>
  );
}

function PublicIncident({ state, text, startedAt, endedAt, phases }: StatusIncident) {
  return (
    <li>
      <p>{endedAt ? text : <State state={phases.at(-1)?.state ?? state} words={text} />}</p>
      <p className="quiet">
        Began <Time at={startedAt} />
      </p>
      {phases.length > 1 && (
        <ul className="quiet phases" aria-label="Phases">
          {phases[0]?.startedAt !== startedAt && <li>Earlier phases are not shown.</li>}
          {phases.map((phase, index) => (
            <Phase key={index} {...phase} after={phases[index - 1]?.startedAt ?? startedAt} />
          ))}
        </ul>
      )}
    </li>
  );
}

function Maintenance({ startsAt, endsAt, active, components }: StatusMaintenance) {
  return (
    <li>
      <div className="row">
        <p>{listNames(components, Infinity)}</p>
        {active ? <State state="maintenance" words="In progress" /> : <span className="quiet">Planned</span>}
      </div>
      <p className="quiet">
        From <Time at={startsAt} /> to <Time at={endsAt} />
      </p>
    </li>
  );
}

function Body({ summary, notice }: { summary: StatusSummary; notice?: string }) {
  const { title, state, verdict, updatedAt, components, incidents, maintenance = [] } = summary;
  return (
    <main>
      <p className="quiet">{title}</p>
      <h1>
        <State state={state} words={verdict} />
      </h1>
      <p className="quiet">
        As of <Time at={updatedAt} />. {notice}
      </p>
      {maintenance.length > 0 && (
        <>
          <h2>Scheduled maintenance</h2>
          <ul className="card">
            {maintenance.map((window, index) => (
              <Maintenance key={index} {...window} />
            ))}
          </ul>
        </>
      )}
      <h2>Components</h2>
      <ul className="card">
        {components.map((component) => (
          <Component key={component.name} {...component} />
        ))}
      </ul>
      <h2>Recent incidents</h2>
      {incidents.length === 0 ? (
        <p className="card quiet">None in the time observed.</p>
      ) : (
        <ul className="card">
          {incidents.map((incident) => (
            <PublicIncident key={incident.id} {...incident} />
          ))}
        </ul>
      )}
      <footer>
        A taller bar is a worse day. A striped one was only partly observed, and a flat grey one not at all.{" "}
        <a href="status/feed.atom">Atom feed</a> · <a href="status/summary.json">JSON</a> ·{" "}
        <a href="status/badge.svg">Badge</a>
      </footer>
    </main>
  );
}

export function renderPage(summary: StatusSummary, notice?: string): string {
  const head = renderToStaticMarkup(
    <>
      <meta charSet="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />

      <link rel="alternate" type="application/atom+xml" href="status/feed.atom" />
      <title>{`${summary.verdict} · ${summary.title}`}</title>
    </>,
  );
  const body = renderToStaticMarkup(<Body summary={summary} notice={notice} />);
  return `<!doctype html><html lang="en"><head>${head}<style>${STYLE}</style></head><body>${body}</body></html>`;
}

/** With these headers the page refreshes itself, and needs no script to do so. */
export const PAGE_HEADERS = { "content-type": "text/html; charset=utf-8", refresh: String(REFRESH_SECONDS) };
