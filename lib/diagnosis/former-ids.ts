// Release 0.1 built some ids from a message. A finding that had a silence, an alert or a timeline entry under such an
// id goes on using it, so that none of them ends, and receivers hear of no new alert.
import type { Suspicion } from "./suspicion";

export interface FormerId {
  formerId: string;
  /** The present id that it stands in for, once a fault has been seen that had it. */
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

  /** Takes all the suspicions of one unit, so that those which share a finding agree on its id. */
  apply(suspicions: Suspicion[]): Suspicion[] {
    const candidates = suspicions.filter(({ formerId, isWiderThanFormer }) => formerId && !isWiderThanFormer);
    if (candidates.length === 0) return suspicions;
    const presentIds = new Map(candidates.map(({ formerId, id }) => [formerId, id]));
    for (const formerId of this.unclaimed.filter((id) => presentIds.has(id))) {
      const replaces = presentIds.get(formerId) ?? formerId;
      if (this.byPresentId.has(replaces) || [...this.byPresentId.values()].includes(replaces)) continue;
      this.byPresentId.set(replaces, formerId);
      this.unclaimed.splice(this.unclaimed.indexOf(formerId), 1);
      this.onClaim({ formerId, replaces });
    }
    return suspicions.map((suspicion) => ({ ...suspicion, id: this.byPresentId.get(suspicion.id) ?? suspicion.id }));
  }
}
