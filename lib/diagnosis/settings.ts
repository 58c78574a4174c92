import type { Settings } from "./run-rules";

export interface DiagnosisSettings extends Settings {
  /** The least time that a fault must stay away for its finding to close. */
  resolveAfter?: number;
  /** A dump's clock, which stands still. */
  clockOf?(managementCluster: string): number | undefined;
  /** No controller runs on a dump or the demo, so a deleted Machine gets no successor that could show a recovery. */
  isInMemory?(managementCluster: string): boolean | undefined;
}
