// The parser shares an alias's value, but everything after it copies, so a few lines can stand for gigabytes.
import { DumpError } from "./dump-error";

export const MAX_ALIASES = 100_000;
const MAX_EXPANDED_MEGABYTES = 32;
const BYTES_PER_VALUE = 8;

export interface Alias {
  value: unknown;
  line: number;
}

export function checkAliasCount(count: number, line: number): void {
  if (count <= MAX_ALIASES) return;
  throw new DumpError(`more than the limit of ${MAX_ALIASES.toLocaleString("en")} YAML aliases a file`, line);
}

export function checkAliasExpansion(aliases: readonly Alias[]): void {
  const sizes = new Map<object, number | "measuring">();

  function sizeOf(value: unknown, line: number): number {
    if (typeof value === "string") return BYTES_PER_VALUE + value.length;
    if (typeof value !== "object" || value === null) return BYTES_PER_VALUE;
    const known = sizes.get(value);
    if (known === "measuring") throw new DumpError("circular YAML alias: it refers to a value that contains it", line);
    if (known !== undefined) return known;
    sizes.set(value, "measuring");
    let size = BYTES_PER_VALUE;
    for (const [key, child] of Object.entries(value)) size += key.length + sizeOf(child, line);
    sizes.set(value, size);
    return size;
  }

  let total = 0;
  for (const { value, line } of aliases) {
    total += sizeOf(value, line);
    if (total > MAX_EXPANDED_MEGABYTES * 2 ** 20) {
      throw new DumpError(`YAML aliases expand to more than the limit of ${MAX_EXPANDED_MEGABYTES} MB a file`, line);
    }
  }
}
