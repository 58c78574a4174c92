import type { GroupKind } from "@/lib/kube/identity";
import type { Source } from "../source";
import { workloadReader } from "../workload/workload-reader";
import { ApiClient } from "./client/api-client";
import type { ApiConnection } from "./connection";
import { readFresh } from "./fresh/read-fresh";
import { LiveReader } from "./live-reader";
import { readLog } from "./read-log";
import { DEFAULT_TIMING, type Timing } from "./timing";
import { announce, sendWrite } from "./write";

export interface LiveSourceOptions {
  name: string;
  connection: ApiConnection;
  /** For someone without cluster-wide rights. Absent or empty: every namespace. */
  namespaces?: readonly string[];
  /** Watched beside Cluster API's, for custom rules. No remedy needs them, so a fresh reading leaves them out. */
  extraKinds?: readonly GroupKind[];
  /** Turns on reading workload clusters. It has the connections that stand in for their Secrets, by `namespace/name`. */
  workloads?: ReadonlyMap<string, ApiConnection>;
  timing?: Partial<Timing>;
}

const hostAndPort = ({ hostname, port, protocol }: URL): string =>
  `${hostname}:${port || (protocol === "http:" ? 80 : 443)}`;

export function createLiveSource(options: LiveSourceOptions): Source {
  const timing = { ...DEFAULT_TIMING, ...options.timing };
  const namespaces = options.namespaces?.length ? [...new Set(options.namespaces)] : undefined;
  let reader: LiveReader | undefined;
  // Apart from the reader's client, which drops its sockets on any outage and would cut a write short.
  const client = new ApiClient(options.connection, timing.credentialsDeadline);
  return {
    name: options.name,
    mode: "live",
    context: options.connection.context,
    kubeconfig: options.connection.kubeconfig,
    apiHost: hostAndPort(new URL(options.connection.server)),
    start(sink) {
      reader?.stop();
      reader = new LiveReader(
        new ApiClient(options.connection, timing.credentialsDeadline),
        sink,
        namespaces,
        timing,
        options.extraKinds,
      );
      reader.start();
    },
    stop() {
      reader?.stop();
      client.close();
    },
    confirmedAt: () => reader?.lastReadAt,
    readFresh: (namespace, readOptions) => readFresh(client, timing, { ...readOptions, namespace, namespaces }),
    write: (write, writeOptions) => sendWrite(client, write, { ...writeOptions, deadline: timing.writeDeadline }),
    readLog: (container, logOptions) => readLog(client, container, logOptions),
    readWorkload: options.workloads && workloadReader(client, options.workloads),
    announce: (about, message) => announce(client, about, message, timing.probeDeadline),
  };
}
