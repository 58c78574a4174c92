import { createHash } from "node:crypto";
import { flagAt, listAt, textAt, textsAt, valueAt } from "@/lib/kube/fields";
import type { ApiKind } from "@/lib/kube/kinds";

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
