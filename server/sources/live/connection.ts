import type { LookupFunction } from "node:net";
import type { TlsSettings } from "../network/trust";

export interface Credentials {
  /** Whom to trust, and the client certificate. */
  tls: TlsSettings;
  /** Lower-case names. */
  headers: Record<string, string | string[]>;
  /** When to get them again, in milliseconds since the epoch. */
  expiresAt: number;
}

/** How to reach one API server. It holds no socket: see `ApiClient`. */
export interface ApiConnection {
  /** The name of its context. */
  readonly name: string;
  /** The same, unless it is a service account, which kubectl uses without a context. */
  readonly context?: string;
  /** The absolute paths of the files that it was read from. */
  readonly kubeconfig?: readonly string[];
  /** A URL without a trailing slash. It may have a path. */
  readonly server: string;
  readonly proxyUrl?: string;
  /** Resolves the server's name, in place of the system. It is not used behind a proxy. */
  readonly lookup?: LookupFunction;
  /** Reads the files, or runs the plugin, anew on each call. */
  authenticate(signal: AbortSignal): Promise<Credentials>;
}
