// A write that is sent again under the same Idempotency-Key runs once, and gets its first answer from any replica.
import { IDEMPOTENCY_HEADER, isDatabaseDown, refusal, UNFINISHED } from "@/lib/api/problem";
import { days } from "@/lib/kube/time";
import { digest, seal, unseal } from "@/server/auth/secrets";
import type { Call } from "@/server/features/operation";
import { instant } from "@/server/store/schema";
import { Table } from "@/server/store/table";

/** The key encrypts the stored answer, which may hold a token's secret. So it must be too long to guess. */
export const KEY_PATTERN = /^[!-~]{32,200}$/;
const KEPT_FOR = days(1);

class Replies extends Table {
  /** Gives nothing to exactly one caller, and the earlier request's row to the others. */
  async claim(id: string, request: string, now: number) {
    await this.db.deleteFrom("replies").where("expires_at", "<", instant(now)).execute();
    const claimed = await this.db
      .insertInto("replies")
      .values({ id, request, expires_at: instant(now + KEPT_FOR) })
      .onConflict((conflict) => conflict.doNothing())
      .returning("id")
      .executeTakeFirst();
    if (claimed) return undefined;
    const earlier = await this.db.selectFrom("replies").selectAll().where("id", "=", id).executeTakeFirst();
    // A row that was released just now counts as unfinished, and the client asks again.
    return earlier ?? { request, sealed: null };
  }

  async save(id: string, sealed: string): Promise<void> {
    await this.db.updateTable("replies").set({ sealed }).where("id", "=", id).execute();
  }

  async release(id: string): Promise<void> {
    await this.db.deleteFrom("replies").where("id", "=", id).execute();
  }
}

interface Reply {
  status: number;
  headers: [string, string][];
  body: string;
}

const toResponse = ({ body, ...init }: Reply): Response => new Response(body, init);

/** `asked` is what must be the same in a repeat. If `write` throws, it has stored nothing, and a repeat runs it again. */
export async function writeOnce(
  { request, caller, store, log }: Pick<Call, "request" | "caller" | "store" | "log">,
  asked: unknown,
  write: () => Promise<Response>,
): Promise<Response> {
  const key = request.headers.get(IDEMPOTENCY_HEADER);
  if (key === null) return write();
  if (!KEY_PATTERN.test(key))
    throw refusal(400, "Invalid header", "Idempotency-Key: expected 32 to 200 random characters, such as a UUID");

  const replies = store.table(Replies);
  const id = digest(JSON.stringify([caller.name, key]));
  // With the scope, so that an answer is not repeated to someone who has since lost the right to it.
  const fingerprint = digest(JSON.stringify([asked, caller.scope.key]));
  const earlier = await replies.claim(id, fingerprint, Date.now()).catch((error: unknown) => {
    if (isDatabaseDown(error)) log.warn({ user: caller.name, url: request.url }, "A write found the database down");
    throw error;
  });
  if (earlier) {
    if (earlier.request !== fingerprint)
      throw refusal(
        422,
        "Key reused",
        "Idempotency-Key: an earlier request with this key asked for something else, or had other rights",
      );
    if (earlier.sealed === null)
      throw refusal(409, UNFINISHED, "The first request is still under way, or Refloat stopped in the middle of it.");
    return toResponse(JSON.parse(await unseal(earlier.sealed, key)) as Reply);
  }

  // If this fails the claim stays, so a repeat is told that the outcome is open, and writes nothing.
  const warn = (err: unknown) => log.warn({ err }, "The answer to a write could not be kept for a repeat");
  const response = await write().catch(async (error: unknown) => {
    await replies.release(id).catch(warn);
    throw error;
  });
  const reply: Reply = { status: response.status, headers: [...response.headers], body: await response.text() };
  await replies.save(id, await seal(JSON.stringify(reply), key)).catch(warn);
  return toResponse(reply);
}
