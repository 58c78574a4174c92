import type { Finding } from "@/lib/api/findings";
import { timestamp } from "@/lib/kube/time";
import { groupKeyOf } from "@/server/features/findings/rows";
import type { AlertChange } from "./alert";

export interface SendContext {
  now: number;
  /** Where people reach Refloat, without a trailing slash. */
  url: string;
}

/** The request format of one type of receiver. Each function gives the JSON body of one request. */
export interface Format {
  endpoint?(url: URL): URL;
  /** How many changes one request takes at most. */
  batchSize: number;
  /** For a receiver that forgets: how often it is told again what is firing. */
  repeatEvery?: number;
  /** An alert whose labels change must then be sent anew. */
  routesByLabels?: boolean;
  /** For a receiver that people read: how long changes wait after an alike one has been sent. */
  groupInterval?: number;
  defaultHeartbeat?: number;
  changes(changes: readonly AlertChange[], context: SendContext): unknown;
  heartbeat(interval: number, context: SendContext): unknown;
  /** Tries whether a failing receiver is well again, and alerts nobody. */
  probe(context: SendContext): unknown;
}

/** The link names the finding, because an alert is sent whether or not the database has stored its incident yet. */
export const linkTo = ({ id, since }: Finding, url: string): string =>
  `${url}/incidents/of/${encodeURIComponent(id)}?since=${encodeURIComponent(since)}`;

export const webhook: Format = {
  batchSize: 100,
  changes: (changes, { now, url }) => ({
    type: "alerts",
    sentAt: timestamp(now),
    alerts: changes.map(({ status, finding: { subject, ...finding } }) => ({
      status,
      url: linkTo(finding, url),
      ...subject,
      finding,
    })),
  }),
  heartbeat: (interval, { now }) => ({ type: "heartbeat", sentAt: timestamp(now), nextBy: timestamp(now + interval) }),
  probe: (context) => webhook.changes([], context),
};

/** A key that is equal for changes that one message can tell together. */
export const changeKeyOf = ({ status, finding }: AlertChange): string => `${status} ${groupKeyOf(finding)}`;

/**
 * Alike findings fall due seconds apart. The first is sent at once, and those that follow wait and go together, as with
 * Alertmanager's `group_interval`.
 */
export class GroupInterval {
  private readonly sent = new Map<string, { at: number; ids: Set<string> }>();

  constructor(private readonly interval = 0) {}

  /** The changes that need not wait. */
  due(changes: AlertChange[], now: number): AlertChange[] {
    for (const [key, { at }] of this.sent) if (now - at >= this.interval) this.sent.delete(key);
    if (this.sent.size === 0) return changes;
    // More news of the very same finding is not held back.
    return changes.filter((change) => this.sent.get(changeKeyOf(change))?.ids.has(change.finding.id) ?? true);
  }

  note(changes: readonly AlertChange[], now: number): void {
    if (this.interval === 0) return;
    for (const change of changes) {
      const group = this.sent.get(changeKeyOf(change)) ?? { at: now, ids: new Set<string>() };
      this.sent.set(changeKeyOf(change), { ...group, ids: group.ids.add(change.finding.id) });
    }
  }
}
