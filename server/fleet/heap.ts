import { setFlagsFromString } from "node:v8";

/** For a process that lives long. Its heap is a cache that hardly grows, yet V8 would let garbage triple it. */
export const keepHeapTight = (): void => setFlagsFromString("--heap-growing-percent=25");
