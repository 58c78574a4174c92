import { printParseErrorCode, visit } from "jsonc-parser";
import { tryParseJson } from "@/lib/api/json";
import { DumpError, findPastedLine } from "./dump-error";

// Between values written one after another, as by jq or `>>`. No single JSON value can contain this.
const NEXT_VALUE = /(?<=\}\s{0,8}\n)(?=\{)/;

function tryParse(text: string): unknown[] | undefined {
  const value = tryParseJson(text);
  return value === undefined ? undefined : [value];
}

/** The values in the text, or nothing if it is not JSON. */
export function parseJson(text: string): unknown[] | undefined {
  if (!/^\s*[{[]/.test(text)) return text.trim() === "" ? [] : tryParse(text);
  const whole = tryParse(text);
  if (whole) return whole;
  const parts = text.split(NEXT_VALUE).map(tryParse);
  return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

/** Finds the line of the first mistake, which `JSON.parse` does not always give. */
export function rejectJson(text: string): never {
  const pasted = findPastedLine(text.split("\n"));
  if (pasted) throw pasted;
  let firstLine = 1;
  for (const part of text.split(NEXT_VALUE)) {
    const onError = (code: number, _offset: number, _length: number, line: number) => {
      const reason = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
      throw new DumpError(`not valid JSON: ${reason.toLowerCase()}`, firstLine + line);
    };
    if (!tryParse(part)) visit(part, { onError }, { disallowComments: true });
    firstLine += part.split("\n").length - 1;
  }
  throw new DumpError("not valid JSON");
}
