// js-yaml, because it reads large dumps about 15 times faster than `yaml`, in a fifth of the memory.
import { CORE_SCHEMA, loadAll, Type, YAMLException, type LoadOptions } from "js-yaml";
import { isFields } from "@/lib/kube/fields";
import { DumpError, explainYamlError } from "./dump-error";

// The parser shares an alias's value, but everything after it copies, so a few lines can stand for gigabytes.

export const MAX_ALIASES = 100_000;
const MAX_EXPANDED_MEGABYTES = 32;
const BYTES_PER_VALUE = 8;

interface Alias {
  value: unknown;
  line: number;
}

function checkAliasCount(count: number, line: number): void {
  if (count <= MAX_ALIASES) return;
  throw new DumpError(`more than the limit of ${MAX_ALIASES.toLocaleString("en")} YAML aliases a file`, line);
}

function checkAliasExpansion(aliases: readonly Alias[]): void {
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

export interface Documents {
  documents: unknown[];
  /** Where an object starts, if that is known. */
  lineOf?: (value: object) => number | undefined;
}

const plainWords = (tag: string, words: RegExp, construct: (word: string) => unknown) =>
  new Type(tag, { kind: "scalar", resolve: (word: string) => words.test(word), construct });

/** As kubectl reads YAML: timestamps stay text, `<<` merges, and `yes` is true. */
export const KUBECTL_SCHEMA = CORE_SCHEMA.extend({
  implicit: [
    plainWords("tag:yaml.org,2002:merge", /^<<$/, (word) => word),
    plainWords("!yes", /^(yes|Yes|YES|on|On|ON)$/, () => true),
    plainWords("!no", /^(no|No|NO|off|Off|OFF)$/, () => false),
  ],
  explicit: [plainWords("tag:yaml.org,2002:binary", /^/, (encoded) => encoded)],
});

export function parseYaml(text: string): Documents {
  const aliases: Alias[] = [];
  const lines = new WeakMap<object, number>();
  // For each open node, the line of its first child. Its own opening may come before comments.
  const firstLines: (number | undefined)[] = [];
  let lastOpenedLine = 1;
  let lastAliasEnd = -1;

  const options: LoadOptions & { maxTotalMergeKeys: number } = {
    schema: KUBECTL_SCHEMA,
    maxTotalMergeKeys: 10 * MAX_ALIASES,
    listener(event, state) {
      if (event === "open") {
        lastOpenedLine = state.line + 1;
        if (firstLines.length > 0) firstLines[firstLines.length - 1] ??= lastOpenedLine;
        firstLines.push(undefined);
        return;
      }
      const line = firstLines.pop() ?? lastOpenedLine;
      const value: unknown = state.result;
      // Only an alias has a value and no kind. It closes twice where it could have been a key.
      if (!state.kind && value !== null && state.position !== lastAliasEnd) {
        lastAliasEnd = state.position;
        checkAliasCount(aliases.push({ value, line: lastOpenedLine }), lastOpenedLine);
      } else if (isFields(value) && ("apiVersion" in value || "metadata" in value)) {
        lines.set(value, line);
      }
    },
  };

  try {
    const documents = loadAll(text, null, options);
    checkAliasExpansion(aliases);
    return { documents, lineOf: (value) => lines.get(value) };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw explainYamlError(error, text);
  }
}
