import { setMaxListeners } from "node:events";
import { kindKey, sameKind } from "@/lib/kube/identity";
import { CRD, type ApiKind } from "@/lib/kube/kinds";
import type { KubeObject } from "@/lib/kube/object";
import type { KindSyncStatus, ReadProblem } from "@/lib/kube/sync-status";
import { discoverGroups, discoverKinds } from "@/server/sources/live/catalog/discovery";
import {
  listCollection,
  listWithFallback,
  type Collection,
  type ListMode,
} from "@/server/sources/live/reflector/collection";
import { pause } from "@/server/sources/live/timing";
import { Deadline } from "../../deadline";
import type { Subscription } from "../catalog/plan";
import type { ApiClient } from "../client/api-client";
import { ApiError, asApiError } from "../client/api-error";

const THROTTLED_RETRIES = 3;

const keyOf = ({ kind, namespace = "" }: Subscription) => `${kindKey(kind)} ${namespace}`;

/** Lists that are made once, from etcd, and share one deadline. */
export class Survey {
  readonly objects: KubeObject[] = [];
  private readonly listed = new Map<string, KindSyncStatus>();
  private readonly signal: AbortSignal;

  constructor(
    private readonly client: ApiClient,
    private readonly deadline: number,
    private readonly knownCrds: readonly KubeObject[] = [],
  ) {
    this.signal = Deadline.signal(deadline);
    setMaxListeners(Infinity, this.signal);
  }

  get syncStatuses(): KindSyncStatus[] {
    return [...this.listed.values()];
  }

  has(subscription: Subscription): boolean {
    return this.listed.has(keyOf(subscription));
  }

  /** A list that fails adds no objects, only its problem. */
  async list(subscription: Subscription): Promise<{ objects: KubeObject[]; problem?: ReadProblem }> {
    const { kind, namespace, optional, fieldSelectors = [undefined] } = subscription;
    const syncStatus = { ...kind, ...(namespace && { namespace }), optional };
    try {
      const parts = await Promise.all(
        fieldSelectors.map((fieldSelector) =>
          sameKind(kind, CRD) ? this.readCrds() : this.read({ kind, namespace, fieldSelector }),
        ),
      );
      const objects = parts.flat();
      for (const object of objects) this.objects.push(object);
      this.listed.set(keyOf(subscription), { ...syncStatus, state: "listed" });
      return { objects };
    } catch (error) {
      const problem = this.problemOf(error);
      this.listed.set(keyOf(subscription), { ...syncStatus, state: "failed", problem });
      return { objects: [], problem };
    }
  }

  /** The kinds of the API groups that are wanted. */
  async discover(isWanted: (group: string) => boolean): Promise<ApiKind[]> {
    const get = (path: string) => this.client.json({ path, deadline: this.deadline, signal: this.signal });
    const groups = [...(await discoverGroups(get))].filter(([group]) => isWanted(group));
    return (await Promise.all(groups.map(([group, versions]) => discoverKinds(get, group, versions)))).flat();
  }

  problemOf(error: unknown): ReadProblem {
    const late = this.signal.aborted && new ApiError("timeout", `no answer within ${this.deadline / 1000} s`);
    const { failure: cause, message } = late || asApiError(error);
    return { cause, message, since: Date.now() };
  }

  private async readCrds(): Promise<KubeObject[]> {
    const versionsOf = (crds: readonly KubeObject[]) =>
      crds
        .map(({ metadata }) => `${metadata.uid} ${metadata.resourceVersion}`)
        .sort()
        .join();
    const { knownCrds } = this;
    const present = knownCrds.length > 0 && (await this.read({ kind: CRD, onlyMetadata: true }));
    return present && versionsOf(present) === versionsOf(knownCrds) ? [...knownCrds] : this.read({ kind: CRD });
  }

  private async read(collection: Collection): Promise<KubeObject[]> {
    const { client, deadline, signal } = this;
    const list = async (mode: ListMode) => {
      const objects: KubeObject[] = [];
      const onObject = (object: KubeObject) => void objects.push(object);
      await listCollection(client, collection, { ...mode, deadline, signal, onObject });
      return objects;
    };
    for (let retries = 0; ; retries++) {
      try {
        return await listWithFallback({}, list);
      } catch (error) {
        // A kind also answers 429 for a moment on its first use.
        if (!(error instanceof ApiError) || error.status !== 429 || retries === THROTTLED_RETRIES) throw error;
        await pause(error.retryAfter, signal);
      }
    }
  }
}
