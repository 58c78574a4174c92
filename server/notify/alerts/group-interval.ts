import { groupKeyOf } from "@/lib/views/alike";
import type { AlertChange } from "./change";

/** Equal for changes that one message can tell together. */
export const changeKeyOf = ({ status, finding }: AlertChange): string => `${status} ${groupKeyOf(finding)}`;

/**
 * Alike findings fall due seconds apart. The first is sent at once, and those that follow wait and go together, as with
 * Alertmanager's `group_interval`.
 */
export class GroupInterval {
  private readonly sent = new Map<string, { at: number; ids: Set<string> }>();

  constructor(private readonly interval = 0) {}

  /** Those that need not wait. */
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
