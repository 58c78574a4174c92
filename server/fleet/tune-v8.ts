import { setFlagsFromString } from "node:v8";
import { enableInterning } from "@/lib/kube/trim-metadata";

/**
 * Node 20 optimizes a rule before it has met every shape of object, and again for each new one. That pays on a large
 * fleet, but doubles the CPU time of work on a few clusters. Later versions of Node have no such flag.
 */
export const LATE_OPTIMIZATION = process.versions.node.startsWith("20.") ? ["--interrupt-budget=2000000"] : [];

export const optimizeLater = (): void => LATE_OPTIMIZATION.forEach((flag) => setFlagsFromString(flag));

/** For a process that lives long, and whose heap is a large cache that hardly grows. */
export function keepHeapTight(): void {
  enableInterning();
  // V8 would let garbage triple the heap.
  setFlagsFromString("--heap-growing-percent=25");
  // Node runs V8's marking tasks back to back, which starves the event loop. Without them, marking keeps pace with allocation.
  setFlagsFromString("--no-incremental-marking-task");
  // With V8's default of 920, compiling the inlined code costs more CPU time than it saves.
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=150");
}
