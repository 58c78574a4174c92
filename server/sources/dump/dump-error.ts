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
