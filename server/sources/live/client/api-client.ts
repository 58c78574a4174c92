import { setMaxListeners } from "node:events";
import type { Agent } from "node:http";
import { tryParseJson } from "@/lib/api/json";
import { textAt } from "@/lib/kube/fields";
import { seconds } from "@/lib/kube/time";
import { Deadline } from "../../deadline";
import { createAgent } from "../../network/request";
import type { ApiConnection, Credentials } from "../connection";
import { ApiError } from "./api-error";
import { exchange, ServerClock, StaleSocketError, type ApiRequest, type Body } from "./exchange";

// So that a credential which is born expired, as with a skewed clock, does not run the plugin for every request.
const MIN_LIFETIME = seconds(1);

/** However many requests want credentials, the plugin runs once. */
class CredentialCache {
  private current: Credentials | undefined;
  private pending: Promise<Credentials> | undefined;
  private attempt: AbortController | undefined;

  constructor(
    private readonly connection: ApiConnection,
    private readonly timeout: number,
  ) {}

  async get(): Promise<Credentials> {
    if (this.current && Date.now() < this.current.expiresAt) return this.current;
    return (this.pending ??= this.fetch().finally(() => (this.pending = undefined)));
  }

  /** After a 401. Of the many requests that it hits, only the first discards anything. */
  discard(refused: Credentials): void {
    if (this.current === refused) this.current = undefined;
  }

  close(): void {
    this.attempt?.abort();
  }

  private async fetch(): Promise<Credentials> {
    const attempt = (this.attempt = new AbortController());
    const deadline = new Deadline(this.timeout, () => attempt.abort());
    try {
      const credentials = await this.connection.authenticate(attempt.signal);
      return (this.current = { ...credentials, expiresAt: Math.max(credentials.expiresAt, Date.now() + MIN_LIFETIME) });
    } catch (error) {
      throw new ApiError("credentials", textAt(error, "message") ?? String(error));
    } finally {
      deadline.cancel();
    }
  }
}

export function parseReply(text: string): unknown {
  const reply = tryParseJson(text);
  if (reply === undefined) throw new ApiError("error", "the server's answer is not JSON");
  return reply;
}

/** Requests to one API server, over a pool of sockets. Every failure is an `ApiError`. */
export class ApiClient {
  readonly clock = new ServerClock();
  private readonly credentials: CredentialCache;
  private pool: { agent: Agent; tunnels: AbortController } | undefined;
  private closed = false;

  constructor(
    private readonly connection: ApiConnection,
    credentialsDeadline: number,
  ) {
    this.credentials = new CredentialCache(connection, credentialsDeadline);
  }

  /** Resolves when a successful response starts. The caller must read the body, or abort. */
  async stream(request: ApiRequest): Promise<Body> {
    this.assertOpen();
    const credentials = await this.credentials.get();
    try {
      return await exchange(this.connection.server, this.agent(), credentials, request, this.clock);
    } catch (error) {
      // A write is repeated only after a 401, which shows that it did nothing.
      if (error instanceof ApiError && error.status === 401) this.credentials.discard(credentials);
      else if (!(error instanceof StaleSocketError) || (request.method ?? "GET") !== "GET") throw error;
      this.assertOpen();
      const renewed = await this.credentials.get();
      return exchange(this.connection.server, this.agent(), renewed, request, this.clock);
    }
  }

  async bytes(request: ApiRequest): Promise<Buffer> {
    const chunks: Buffer[] = [];
    for await (const chunk of await this.stream(request)) chunks.push(chunk);
    return Buffer.concat(chunks);
  }

  async json(request: ApiRequest): Promise<unknown> {
    return parseReply((await this.bytes(request)).toString());
  }

  /** After an outage, no pooled socket can be trusted. */
  dropSockets(): void {
    this.pool?.tunnels.abort();
    this.pool?.agent.destroy();
    this.pool = undefined;
  }

  close(): void {
    this.closed = true;
    this.credentials.close();
    this.dropSockets();
  }

  private assertOpen(): void {
    if (this.closed) throw new ApiError("error", "the client is closed");
  }

  private agent(): Agent {
    this.assertOpen();
    if (!this.pool) {
      const tunnels = new AbortController();
      setMaxListeners(Infinity, tunnels.signal);
      this.pool = { tunnels, agent: createAgent(this.connection, tunnels.signal) };
    }
    return this.pool.agent;
  }
}
