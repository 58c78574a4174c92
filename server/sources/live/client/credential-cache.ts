import { textAt } from "@/lib/kube/fields";
import { seconds } from "@/lib/kube/time";
import { Deadline } from "../../deadline";
import type { ApiConnection, Credentials } from "../connection";
import { ApiError } from "./api-error";

// So that a credential which is born expired, as with a skewed clock, does not run the plugin for every request.
const MIN_LIFETIME = seconds(1);

/** However many requests want credentials, the plugin runs once. */
export class CredentialCache {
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
