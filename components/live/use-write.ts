// Every form and button writes through this, so that neither a double click nor a lost answer writes twice.
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { IDEMPOTENCY_HEADER, isDatabaseDown, problemOf, UNFINISHED } from "@/lib/api/problem";
import type { Reads, Writes } from "@/server/features/operations";
import { post } from "./api";

/** The waits before a request without an answer is sent again. They are short, so that nothing is written long after the click. */
const RETRY_AFTER_MS = [500, 1500, 3000];

/** After this long, the same click is a new request, and no repeat of one that got no answer. */
const IN_DOUBT_FOR_MS = 5 * 60_000;

interface Attempt<Body, Result> {
  entered: string;
  key: string;
  body: Body;
  /** When a request under this key first got no answer. It may have been written. */
  inDoubtSince?: number;
  running?: Promise<Result>;
}

/** These refusals come before Refloat looks the key up, so they say nothing about an earlier request. */
function isTurnedAway(error: unknown): boolean {
  const { status, title = "" } = problemOf(error) ?? {};
  return isDatabaseDown(error) || status === 401 || ["Another user", "No access"].includes(title);
}

/** A form has labels of its own, so the names of the API's fields are left out. */
function inUsersWords(error: Error): Error {
  const sentences = problemOf(error)?.errors?.map(({ detail }) => detail.replace(/\.?$/, "."));
  return sentences ? Object.assign(error, { message: [...new Set(sentences)].join(" ") }) : error;
}

/** The function that it gives rejects with a `problem` if Refloat refused, and without one if the outcome is not known. */
export function createWriter<Path extends keyof Writes>(path: Path) {
  type Own = Attempt<Writes[Path]["input"], Writes[Path]["result"]>;
  /** By what was entered, the attempts whose outcome is not known yet. */
  const open = new Map<string, Own>();

  async function run(attempt: Own, [wait, ...laterWaits]: number[]): Promise<Writes[Path]["result"]> {
    try {
      const result = await post(path, attempt.body, { headers: { [IDEMPOTENCY_HEADER]: attempt.key } });
      // What was in doubt before this is history, as when a take is followed by handing it back.
      for (const [entered, other] of open) if (other === attempt || !other.running) open.delete(entered);
      return result;
    } catch (error) {
      const problem = problemOf(error);
      if (problem && problem.title !== UNFINISHED && !(attempt.inDoubtSince && isTurnedAway(error))) {
        open.delete(attempt.entered);
        throw inUsersWords(error as Error);
      }
      attempt.inDoubtSince ??= Date.now();
      if (wait === undefined) throw new Error((error as Error).message, { cause: error });
      await new Promise((resolve) => setTimeout(resolve, wait));
      return run(attempt, laterWaits);
    }
  }

  return (body: Own["body"], values: unknown = body) => {
    const entered = JSON.stringify(values);
    const earlier = open.get(entered);
    const isRepeat = earlier && (earlier.running || Date.now() - (earlier.inDoubtSince ?? 0) < IN_DOUBT_FOR_MS);
    const attempt = isRepeat ? earlier : { entered, key: crypto.randomUUID(), body };
    open.set(entered, attempt);
    return (attempt.running ??= run(attempt, RETRY_AFTER_MS).finally(() => (attempt.running = undefined)));
  };
}

/** `outdates` is a polled route that is read again after each write. */
export function useWrite<Path extends keyof Writes>(path: Path, { outdates }: { outdates?: keyof Reads } = {}) {
  type Body = Writes[Path]["input"];
  const client = useQueryClient();
  const [writer] = useState(() => createWriter(path));
  const { mutateAsync, data, error, isPending, reset } = useMutation({
    mutationFn: ({ body, entered }: { body: Body; entered?: unknown }) => writer(body, entered),
    onSettled: () => void (outdates && client.invalidateQueries({ queryKey: [outdates] })),
    // The answer may hold a secret, so it is not cached beyond the component.
    gcTime: 0,
  });
  return {
    /**
     * Gives nothing if it failed, and `error` then says why. If the body holds a time that counts from now, pass what
     * the person has `entered`, by which a repeat is then recognised.
     */
    write: (body: Body, entered?: unknown) => mutateAsync({ body, entered }).catch(() => undefined),
    data,
    error,
    isPending,
    reset,
  };
}
