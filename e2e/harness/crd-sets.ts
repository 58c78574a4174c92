import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { crdsFor } from "@/lib/demo/crds";
import type { Generation } from "@/lib/demo/kinds";
import type { KubeObject } from "@/lib/kube/object";

const UPSTREAM_SETS: Record<Generation, string[]> = {
  v1beta1: ["capi-v1.10", "capo-v0.12", "ck8s-v0.6", "orc-v2"],
  v1beta2: ["capi-v1.13", "capo-v0.14", "capa-v2.11", "ck8s-v0.6", "orc-v2"],
};

/** The upstream CRDs in the folder that `REFLOAT_TEST_CRDS` names, one JSON List a set, else our minimal ones. */
export async function testCrds(generation: Generation): Promise<KubeObject[]> {
  const folder = process.env.REFLOAT_TEST_CRDS;
  if (!folder) return crdsFor(generation);
  const lists = await Promise.all(
    UPSTREAM_SETS[generation].map((set) => readFile(join(folder, `${set}.json`), "utf8")),
  );
  return lists.flatMap((list) => (JSON.parse(list) as { items: KubeObject[] }).items);
}
