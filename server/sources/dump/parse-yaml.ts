// js-yaml, because it reads large dumps about 15 times faster than `yaml`, in a fifth of the memory.
import { CORE_SCHEMA, loadAll, Type, YAMLException, type LoadOptions } from "js-yaml";
import { isFields } from "@/lib/kube/fields";
import { checkAliasCount, checkAliasExpansion, MAX_ALIASES, type Alias } from "./aliases";
import { explainYamlError } from "./common-mistakes";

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
