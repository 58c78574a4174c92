/** Splits the public spelling of an object, `Kind/namespace/name`. */
export function splitObject(object: string): { kind: string; name: string } {
  const [kind = "", , ...name] = object.split("/");
  return { kind, name: name.join("/") };
}

/** "Machine core-1-cp-b4n8q". */
export function shortObject(object: string): string {
  const { kind, name } = splitObject(object);
  return `${kind} ${name}`.trim();
}
