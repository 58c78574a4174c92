import { setFlagsFromString } from "node:v8";
import { enableInterning } from "@/lib/kube/trim-metadata";

/**
 * The rules are much code that meets many shapes of objects. Node 20 optimizes a function before it has met them all, and
 * again for each new one, which doubles the CPU time of a replay. Later versions have another compiler, and no such flag.
 */
export function optimizeLater(): void {
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=2000000");
}

/** For a process that lives long, and whose heap is a large cache that hardly grows. */
export function keepHeapTight(): void {
  enableInterning();
  // V8 would let garbage triple the heap.
  setFlagsFromString("--heap-growing-percent=25");
  // Node runs V8's marking tasks back to back, which starves the event loop. Without them, marking keeps pace with allocation.
  setFlagsFromString("--no-incremental-marking-task");
}
