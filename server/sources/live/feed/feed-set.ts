import { kindKey } from "@/lib/kube/identity";
import type { KindSight, ReadProblem } from "@/lib/kube/sight";
import type { Subscription } from "../catalog/plan";
import { Feed, type FeedContext } from "./feed";

interface Entry {
  subscription: Subscription;
  feeds: Feed[];
}

const keyOf = ({ kind, namespace = "" }: Subscription) =>
  [kindKey(kind), kind.plural, kind.namespaced, namespace].join(" ");

/** A kind is only as good as the worst of its feeds. */
function sightOf({ subscription, feeds }: Entry): KindSight {
  const inState = (state: KindSight["state"]) => feeds.find(({ freshness }) => freshness.state === state);
  const worst = inState("failed") ?? inState("loading") ?? inState("listed");
  const { state = "loading", problem } = worst?.freshness ?? {};
  const { kind, namespace, optional } = subscription;
  return { ...(worst?.kind ?? kind), ...(namespace && { namespace }), optional, state, ...(problem && { problem }) };
}

/** The feeds of one management cluster. */
export class FeedSet {
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly context: FeedContext) {}

  /** Runs exactly these subscriptions. The objects of any other leave the sink. */
  follow(plan: readonly Subscription[]): void {
    const wanted = new Map(plan.map((subscription) => [keyOf(subscription), subscription]));
    for (const [key, { feeds }] of this.entries) {
      if (wanted.has(key)) continue;
      this.entries.delete(key);
      for (const feed of feeds) feed.discard();
    }
    for (const [key, subscription] of wanted) {
      const { kind, namespace, fieldSelectors = [undefined], revision } = subscription;
      const old = this.entries.get(key);
      const feeds =
        old?.feeds ?? fieldSelectors.map((fieldSelector) => new Feed({ kind, namespace, fieldSelector }, this.context));
      this.entries.set(key, { subscription, feeds });
      for (const feed of feeds) {
        if (old && old.subscription.revision !== revision) feed.redefine(kind);
        feed.start();
      }
    }
  }

  /** Until the next `follow`. */
  suspend(outage: ReadProblem): void {
    this.stop();
    for (const feed of this.feeds()) feed.freshness.lose(outage);
  }

  stop(): void {
    for (const feed of this.feeds()) feed.stop();
  }

  /** Of one subscription, or of any. */
  isPending(subscription?: Subscription): boolean {
    const feeds = subscription ? this.entries.get(keyOf(subscription))?.feeds : this.feeds();
    return feeds?.some(({ freshness }) => freshness.isPending) ?? true;
  }

  isListed(subscription: Subscription): boolean {
    const entry = this.entries.get(keyOf(subscription));
    return entry !== undefined && sightOf(entry).state === "listed";
  }

  sights(): KindSight[] {
    return [...this.entries].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, entry]) => sightOf(entry));
  }

  private feeds(): Feed[] {
    return [...this.entries.values()].flatMap(({ feeds }) => feeds);
  }
}
