// For unit tests: the real engine over objects from the builders.
import type { Finding } from "@/lib/api/findings";
import { syncStatusOfDump } from "@/lib/capi/cache/dump-sync-status";
import { ObjectCache } from "@/lib/capi/cache/object-cache";
import { trim } from "@/lib/capi/providers";
import { NOW } from "@/lib/demo/cluster";
import { crdsFor } from "@/lib/demo/crds";
import type { Drafts } from "@/lib/demo/draft";
import { Diagnosis } from "@/lib/diagnosis/diagnosis";
import type { DiagnosisSettings } from "@/lib/diagnosis/run-rules";
import type { KubeObject } from "@/lib/kube/object";
import { objectionTo } from "@/lib/remedies";
import { RULES } from "@/lib/rules";

export const trimAll = (objects: readonly unknown[]): KubeObject[] =>
  objects.flatMap((object) => trim(JSON.parse(JSON.stringify(object))) ?? []);

/** The drafts' objects with their CRDs. A CRD among the drafts replaces the usual one. */
export const objectsOf = (...drafts: Drafts[]): KubeObject[] =>
  trimAll([...crdsFor(drafts[0]?.generation ?? "v1beta2"), ...drafts.flatMap(({ objects }) => objects)]);

export function cacheOf(name: string, objects: readonly KubeObject[]): ObjectCache {
  const cache = new ObjectCache(name);
  for (const object of objects) cache.put(object);
  cache.setSyncStatus(syncStatusOfDump(objects));
  return cache;
}

export function diagnosisOf(fleet: ObjectCache[], now = NOW, settings: Partial<DiagnosisSettings> = {}): Diagnosis {
  const diagnosis = new Diagnosis(fleet, { rules: RULES, objectionTo, ...settings });
  diagnosis.run(now);
  return diagnosis;
}

/** Diagnoses the drafts as one management cluster called "mgmt". */
export const diagnose = (...drafts: Drafts[]): Diagnosis => diagnosisOf([cacheOf("mgmt", objectsOf(...drafts))]);

export const findingsIn = (...drafts: Drafts[]): Finding[] => diagnose(...drafts).findings();

/** Each finding as "rule Kind/name". */
export const headlines = (findings: readonly Finding[]): string[] =>
  findings.map(({ rule, object }) => `${rule} ${object.replace(/\/.*\//, "/")}`);

export const causesIn = (...drafts: Drafts[]): string[] => headlines(findingsIn(...drafts));

export const stateOf = (draft: Drafts): string | undefined => diagnose(draft).clusters()[0]?.state;

export const evidenceText = ({ evidence }: Finding): string => evidence.map(({ detail }) => detail).join("\n");

export const rulesIn = (...drafts: Drafts[]): string[] => findingsIn(...drafts).map(({ rule }) => rule);

/** Diagnoses two management clusters called "source" and "target". */
export const diagnoseSides = (source: Drafts, target: Drafts): Diagnosis =>
  diagnosisOf([cacheOf("source", objectsOf(source)), cacheOf("target", objectsOf(target))]);
