import { printable } from "./terminal";

export interface ProgressLine {
  show(message: string): void;
  clear(): void;
}

/** One line on standard error that rewrites itself. Silent unless a person is watching. */
export function createProgress(stream: NodeJS.WriteStream = process.stderr): ProgressLine {
  const write = (text: string) => {
    if (!stream.isTTY) return;
    stream.cursorTo(0);
    stream.write(text.slice(0, (stream.columns || 80) - 1));
    stream.clearLine(1);
  };
  return { show: (message) => write(`${printable(message)}…`), clear: () => write("") };
}
