import { getSystemErrorMap } from "node:util";
import { numberAt, textAt } from "@/lib/kube/fields";

/** What is wrong inside one file. It never quotes the file, which may hold a Secret. */
export class DumpError extends Error {
  constructor(
    message: string,
    /** Counted from 1. */
    readonly line?: number,
  ) {
    super(message);
  }
}

/** Puts the file, and the line where there is one, before whatever goes wrong. */
export async function naming<T>(file: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (cause) {
    const line = cause instanceof DumpError && cause.line ? `, line ${cause.line}` : "";
    const reason = getSystemErrorMap().get(numberAt(cause, "errno") ?? 0)?.[1] ?? textAt(cause, "message");
    throw new Error(`${textAt(cause, "path") ?? file}${line}: ${reason}`, { cause });
  }
}
