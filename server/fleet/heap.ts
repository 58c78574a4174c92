import { setFlagsFromString } from "node:v8";
import { enableInterning } from "@/lib/kube/trim-metadata";

/** For a process that lives long, and whose heap is a large cache that hardly grows. */
export function keepHeapTight(): void {
  enableInterning();
  // V8 would let garbage triple the heap.
  setFlagsFromString("--heap-growing-percent=25");
  // Node runs V8's marking tasks back to back, which starves the event loop. Without them, marking keeps pace with allocation.
  setFlagsFromString("--no-incremental-marking-task");
}
