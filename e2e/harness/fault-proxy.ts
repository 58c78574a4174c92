// Stands on loopback between Refloat and a real API server, and misbehaves on request. See `faults.ts`.
import { readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { Agent, createServer, request } from "node:https";
import type { AddressInfo } from "node:net";
import { promisify } from "node:util";
import type { ApiServer, User } from "./api-server";
import type { ContextEntry } from "./kubeconfig";

export interface SeenRequest {
  /** The last step of the path, such as `machines`. */
  resource: string;
  query: URLSearchParams;
  isWatch: boolean;
  accept: string | undefined;
  at: number;
  /** What the API server sent. */
  chunks: Buffer[];
}

export type Matcher = (request: SeenRequest) => boolean;

export interface Fault {
  /** Answers a new request in the server's place. */
  answer?(response: ServerResponse): void;
  /** Holds a new request back until this resolves. */
  until?: Promise<unknown>;
  /** Takes a chunk on its way to the client, also in streams that were already open. False leaves it alone. */
  relay?(chunk: Buffer, response: ServerResponse): boolean;
  /** Streams that it has touched never deliver anything again, nor end. */
  freezes?: boolean;
}

export interface Injection {
  /** How often the fault has struck. */
  hits: number;
  lift(): void;
}

export type FaultProxy = Awaited<ReturnType<typeof startFaultProxy>>;

export async function startFaultProxy(upstream: ApiServer) {
  const agent = new Agent({ ca: readFileSync(upstream.authority.cert), keepAlive: true });
  const active = new Map<Injection, { fault: Fault; matches: Matcher; times: number }>();
  const open = new Map<ServerResponse, SeenRequest>();
  const requests: SeenRequest[] = [];

  function strike(seen: SeenRequest, apply: (fault: Fault) => boolean | undefined): boolean {
    for (const [injection, { fault, matches, times }] of active) {
      if (!matches(seen) || !apply(fault)) continue;
      if (++injection.hits >= times) injection.lift();
      return true;
    }
    return false;
  }

  function forward(incoming: IncomingMessage, response: ServerResponse, seen: SeenRequest): void {
    let frozen = false;
    const isFrozen = () => (frozen ||= strike(seen, (fault) => fault.freezes));
    const breakOff = () => isFrozen() || response.destroy();
    const { method } = incoming;
    const headers = { ...incoming.headers, host: new URL(upstream.url).host };
    const outgoing = request(upstream.url + incoming.url, { method, headers, agent }, (reply) => {
      response.writeHead(reply.statusCode ?? 502, reply.headers).flushHeaders();
      reply.on("data", (chunk: Buffer) => {
        seen.chunks.push(chunk);
        if (!isFrozen() && !strike(seen, (fault) => fault.relay?.(chunk, response))) response.write(chunk);
      });
      reply.on("end", () => isFrozen() || response.end()).on("error", breakOff);
    });
    incoming.pipe(outgoing.on("error", breakOff));
    response.on("close", () => outgoing.destroy());
  }

  const tls = { cert: readFileSync(upstream.serving.cert), key: readFileSync(upstream.serving.key) };
  const server = createServer(tls, (incoming, response) => {
    const { pathname, searchParams: query } = new URL(incoming.url ?? "", upstream.url);
    const resource = pathname.split("/").at(-1) ?? "";
    const { accept } = incoming.headers;
    const seen = { resource, query, isWatch: query.has("watch"), accept, at: Date.now(), chunks: [] };
    requests.push(seen);
    open.set(response, seen);
    response.on("close", () => open.delete(response));
    const answered = strike(seen, (fault) => {
      fault.answer?.(response);
      void fault.until?.then(() => forward(incoming, response, seen));
      return (fault.answer ?? fault.until) !== undefined;
    });
    if (!answered) forward(incoming, response, seen);
  });
  server.keepAliveTimeout = 0;
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    url,
    requests,
    /** The server's entry for `writeKubeconfig`, by way of this proxy. Client certificates do not pass through. */
    context(user?: User): ContextEntry {
      const direct = upstream.context(user);
      return { ...direct, cluster: { ...direct.cluster, server: url } };
    },
    inject(fault: Fault, matches: Matcher = () => true, times = Infinity): Injection {
      const injection: Injection = { hits: 0, lift: () => void active.delete(injection) };
      active.set(injection, { fault, matches, times });
      return injection;
    },
    /** Lifts every fault, and forgets the requests so far. */
    reset(): void {
      active.clear();
      requests.length = 0;
    },
    /** Resets the open requests that match. */
    cut(matches: Matcher): void {
      for (const [response, seen] of open) if (matches(seen)) response.destroy();
    },
    countSockets: promisify(server.getConnections.bind(server)),
    async stop(): Promise<void> {
      server.closeAllConnections();
      agent.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
