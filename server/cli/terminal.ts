import { styleText } from "node:util";
import { toJson } from "@/lib/api/json";

/** Text from a cluster must not move the cursor, recolour the screen or reverse the line. */
export const printable = (text: string): string => text.replace(/(?!\n)[\p{Cc}\p{Bidi_Control}]/gu, " ");

export const indent = (text: string, by: string): string => printable(text).replaceAll("\n", `\n${by}`);

export const SEVERITY_COLOURS = { critical: "red", warning: "yellow", info: "blue" } as const;

export function paint(style: Parameters<typeof styleText>[0], text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

export const printJson = (value: unknown): void => void process.stdout.write(`${toJson(value, 2)}\n`);

export type ProgressLine = ReturnType<typeof createProgress>;

/** One line on standard error that rewrites itself. Silent unless a person is watching. */
export function createProgress(stream: NodeJS.WriteStream = process.stderr) {
  const write = (text: string) => {
    if (!stream.isTTY) return;
    stream.cursorTo(0);
    stream.write(text.slice(0, (stream.columns || 80) - 1));
    stream.clearLine(1);
  };
  return { show: (message: string) => write(`${printable(message)}…`), clear: () => write("") };
}
