/** JSON.stringify leaves these as they are, but a terminal obeys them: DEL, C1 controls, and what breaks or reorders a line. */
const CONTROLS = /[\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/** The result parses to the same value. */
export const escapeControls = (json: string): string =>
  json.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** For JSON that leaves Refloat, which may hold text from a cluster and end up on a terminal. */
export const toJson = (value: unknown, indent?: number): string => escapeControls(JSON.stringify(value, null, indent));

/** Undefined for what is not JSON. The error of `JSON.parse` is dropped: it quotes the text, which may hold a Secret. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
