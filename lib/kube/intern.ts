// Kinds, namespaces, label values and condition types repeat in every object, and JSON.parse gives each its own copy.
const MOST = 20_000;
/** V8 shares shorter strings by itself, and longer ones are messages, which seldom repeat. */
const [SHORTEST, LONGEST] = [11, 100];

let seen: Map<string, string> | undefined;

/** It trades time for memory, which pays only in a process that lives long. */
export function enableInterning(): void {
  seen ??= new Map();
}

export function intern<Text extends string | undefined>(text: Text): Text {
  if (!seen || text === undefined || text.length < SHORTEST || text.length > LONGEST) return text;
  const known = seen.get(text);
  if (known !== undefined) return known as Text;
  if (seen.size >= MOST) seen.clear();
  seen.set(text, text);
  return text;
}
