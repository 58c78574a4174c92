import type { Source } from "../source";
import { ApiClient } from "./client/api-client";
import type { Connection } from "./connection";
import { Reader } from "./reader";
import { DEFAULT_TIMING, type Timing } from "./timing";

export interface LiveSourceOptions {
  name: string;
  connection: Connection;
  /** For someone without cluster-wide rights. Absent or empty: every namespace. */
  namespaces?: readonly string[];
  timing?: Partial<Timing>;
}

export function createLiveSource(options: LiveSourceOptions): Source {
  const timing = { ...DEFAULT_TIMING, ...options.timing };
  const namespaces = options.namespaces?.length ? [...new Set(options.namespaces)] : undefined;
  let reader: Reader | undefined;
  return {
    name: options.name,
    mode: "live",
    start(sink) {
      reader?.stop();
      reader = new Reader(new ApiClient(options.connection, timing.credentialsDeadline), sink, namespaces, timing);
      reader.start();
    },
    stop: () => reader?.stop(),
  };
}
