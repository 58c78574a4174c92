import { createHash } from "node:crypto";
import { isCapiGroup } from "@/lib/capi/names";
import { flagAt, listAt, textAt, textsAt, valueAt } from "@/lib/kube/fields";
import type { ApiKind } from "@/lib/kube/kinds";
import { Backoff, pause, type Timing } from "@/server/sources/live/timing";
import type { ApiClient } from "../client/api-client";
import { asApiError, type ApiError } from "../client/api-error";

type Get = (path: string) => Promise<unknown>;

/** The served versions of each API group, the most preferred first. */
export async function discoverGroups(get: Get): Promise<Map<string, string[]>> {
  const reply = await get("/apis");
  if (!Array.isArray(valueAt(reply, "groups"))) throw new Error("the server's answer is not a list of API groups");
  const versionsOf = (group: unknown) => listAt(group, "versions").flatMap((entry) => textAt(entry, "version") ?? []);
  return new Map(listAt(reply, "groups").map((group) => [textAt(group, "name") ?? "", versionsOf(group)]));
}

/** Discovery names the storage version only by this hash. */
const storageHash = ({ group, version, kind }: ApiKind): string =>
  createHash("sha256").update(`${group}/${version}/${kind}`).digest().subarray(0, 8).toString("base64");

/** A group's kinds, each at its storage version if that is served: reading it needs no conversion webhook. */
export async function discoverKinds(get: Get, group: string, versions: readonly string[]): Promise<ApiKind[]> {
  const kinds = new Map<string, ApiKind>();
  for (const version of versions) {
    for (const resource of listAt(await get(`/apis/${group}/${version}`), "resources")) {
      const [kind, plural] = [textAt(resource, "kind"), textAt(resource, "name")];
      if (!kind || !plural || plural.includes("/") || !textsAt(resource, "verbs").includes("watch")) continue;
      const found = { group, kind, version, plural, namespaced: flagAt(resource, "namespaced") ?? true };
      if (!kinds.has(kind) || textAt(resource, "storageVersionHash") === storageHash(found)) kinds.set(kind, found);
    }
  }
  return [...kinds.values()];
}

/** Learns kinds from API discovery, which every user may read, but nobody can watch. */
export class DiscoveryPoller {
  /** By group. Absent until the first success, and kept through failures. */
  kinds: Map<string, ApiKind[]> | undefined;
  error: ApiError | undefined;
  /** The poller has not yet tried the groups that it was last asked for. */
  isPending = false;

  private running: AbortController | undefined;
  private groups: ReadonlySet<string> = new Set();

  constructor(
    private readonly client: ApiClient,
    private readonly timing: Timing,
    private readonly onChange: () => void,
  ) {}

  /** Polls Cluster API's groups and these others. */
  follow(groups: ReadonlySet<string>): void {
    if (this.running && [...groups].every((group) => this.groups.has(group))) return;
    this.stop();
    this.groups = groups;
    this.isPending = true;
    this.running = new AbortController();
    void this.run(this.running.signal);
  }

  stop(): void {
    this.running?.abort();
    this.running = undefined;
    this.isPending = false;
  }

  /** What it found would be out of date by the time it is needed again. */
  reset(): void {
    this.stop();
    this.kinds = this.error = undefined;
  }

  private async run(signal: AbortSignal): Promise<void> {
    const { firstRetry, retryLimit, discoveryInterval } = this.timing;
    const backoff = new Backoff(firstRetry);
    while (!signal.aborted) {
      const result = await this.poll(signal).catch(asApiError);
      if (signal.aborted) return;
      if (result instanceof Map) {
        [this.kinds, this.error] = [result, undefined];
        backoff.reset();
      } else this.error = result;
      this.isPending = false;
      this.onChange();
      await pause(this.error ? backoff.next(retryLimit, this.error.retryAfter) : discoveryInterval, signal);
    }
  }

  private async poll(signal: AbortSignal): Promise<Map<string, ApiKind[]>> {
    const get = (path: string) => this.client.json({ path, deadline: this.timing.requestDeadline, signal });
    const kinds = new Map<string, ApiKind[]>();
    for (const [group, versions] of await discoverGroups(get)) {
      if (isCapiGroup(group)) kinds.set(group, await discoverKinds(get, group, versions));
      else if (this.groups.has(group)) {
        // Some other project's broken API must not hide Cluster API's kinds.
        kinds.set(group, await discoverKinds(get, group, versions).catch(() => this.kinds?.get(group) ?? []));
      }
    }
    return kinds;
  }
}
