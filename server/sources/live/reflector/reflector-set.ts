import { kindKey, sameKind, type GroupKind } from "@/lib/kube/identity";
import type { KindSyncStatus, ReadProblem } from "@/lib/kube/sync-status";
import type { Subscription } from "../catalog/plan";
import { pathOf } from "./collection";
import { Reflector, type ReflectorContext } from "./reflector";

interface Entry {
  subscription: Subscription;
  reflectors: Reflector[];
}

const keyOf = ({ kind, namespace = "" }: Subscription) =>
  [kindKey(kind), kind.plural, kind.namespaced, namespace].join(" ");

/** A kind has the worst state of its reflectors. */
function syncStatusOf({ subscription, reflectors }: Entry): KindSyncStatus {
  const inState = (state: KindSyncStatus["state"]) => reflectors.find(({ freshness }) => freshness.state === state);
  const worst = inState("failed") ?? inState("loading") ?? inState("listed");
  const { state = "loading", problem } = worst?.freshness ?? {};
  const { kind, namespace, optional } = subscription;
  return { ...(worst?.kind ?? kind), ...(namespace && { namespace }), optional, state, ...(problem && { problem }) };
}

/** The reflectors of one management cluster. */
export class ReflectorSet {
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly context: ReflectorContext) {}

  /** Runs exactly these subscriptions. The objects of any other leave the sink. */
  follow(plan: readonly Subscription[]): void {
    const wanted = new Map(plan.map((subscription) => [keyOf(subscription), subscription]));
    for (const [key, { reflectors }] of this.entries) {
      if (wanted.has(key)) continue;
      this.entries.delete(key);
      for (const reflector of reflectors) reflector.discard();
    }
    for (const [key, subscription] of wanted) {
      const { kind, namespace, fieldSelectors = [undefined], revision } = subscription;
      const old = this.entries.get(key);
      const reflectors =
        old?.reflectors ??
        fieldSelectors.map((fieldSelector) => new Reflector({ kind, namespace, fieldSelector }, this.context));
      this.entries.set(key, { subscription, reflectors });
      for (const reflector of reflectors) {
        if (old && old.subscription.revision !== revision) reflector.redefine(kind);
        reflector.start();
      }
    }
  }

  /** Until the next `follow`. */
  suspend(outage: ReadProblem): void {
    this.stop();
    for (const reflector of this.reflectors()) reflector.freshness.lose(outage);
  }

  stop(): void {
    for (const reflector of this.reflectors()) reflector.stop();
  }

  /** Of one subscription, or of any. */
  isPending(subscription?: Subscription): boolean {
    const reflectors = subscription ? this.entries.get(keyOf(subscription))?.reflectors : this.reflectors();
    return reflectors?.some(({ freshness }) => freshness.isPending) ?? true;
  }

  isListed(subscription: Subscription): boolean {
    const entry = this.entries.get(keyOf(subscription));
    return entry !== undefined && syncStatusOf(entry).state === "listed";
  }

  /** The path at which a kind is being watched. Undefined while it is not. */
  watchedPath(kind: GroupKind): string | undefined {
    const watched = this.syncStatuses().find((status) => sameKind(status, kind) && status.state === "listed");
    return watched && pathOf({ kind: watched, namespace: watched.namespace });
  }

  syncStatuses(): KindSyncStatus[] {
    return [...this.entries].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, entry]) => syncStatusOf(entry));
  }

  private reflectors(): Reflector[] {
    return [...this.entries.values()].flatMap(({ reflectors }) => reflectors);
  }
}
