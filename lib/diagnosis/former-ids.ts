// Release 0.1 built some ids from a message. A finding that had a silence, an alert or a timeline entry under such an
// id goes on using it, so that none of them ends, and receivers hear of no new alert.
import type { Fault } from "./fault";

export interface FormerId {
  formerId: string;
  /** The current id that this former id replaces, set once a fault with that id has been seen. */
  replaces?: string;
}

export class FormerIds {
  /** In order of preference, for a finding that now joins several former ones. */
  private readonly unclaimed: string[];
  private readonly byPresentId = new Map<string, string>();

  constructor(
    stored: readonly FormerId[],
    private readonly onClaim: (claim: Required<FormerId>) => void = () => {},
  ) {
    this.unclaimed = stored.filter(({ replaces }) => !replaces).map(({ formerId }) => formerId);
    for (const { formerId, replaces } of stored) if (replaces) this.byPresentId.set(replaces, formerId);
  }

  /** Takes all the faults of one unit together, so that those which share a finding get the same id. */
  apply(faults: Fault[]): Fault[] {
    const candidates = faults.filter(({ formerId, isWiderThanFormer }) => formerId && !isWiderThanFormer);
    if (candidates.length === 0) return faults;
    const presentIds = new Map(candidates.map(({ formerId, id }) => [formerId, id]));
    for (const formerId of this.unclaimed.filter((id) => presentIds.has(id))) {
      const replaces = presentIds.get(formerId) ?? formerId;
      if (this.byPresentId.has(replaces) || [...this.byPresentId.values()].includes(replaces)) continue;
      this.byPresentId.set(replaces, formerId);
      this.unclaimed.splice(this.unclaimed.indexOf(formerId), 1);
      this.onClaim({ formerId, replaces });
    }
    return faults.map((fault) => ({ ...fault, id: this.byPresentId.get(fault.id) ?? fault.id }));
  }
}
