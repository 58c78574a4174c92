import type { Settings } from "./run-rules";

export interface DiagnosisSettings extends Settings {
  /** A dump's clock, which stands still. */
  clockOf?(managementCluster: string): number | undefined;
  /** No controller runs on a dump or the demo, so a deleted Machine gets no successor that could show a recovery. */
  isInMemory?(managementCluster: string): boolean | undefined;
}
