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
