// Words what is wrong with refloat.yaml, each mistake with its line.

import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments, type Document } from "yaml";
import { z } from "zod";

interface Mistake {
  path: PropertyKey[];
  message: string;
}

function mistakesOf(issue: z.core.$ZodIssue): Mistake[] {
  if (issue.code === "unrecognized_keys")
    return issue.keys.map((key) => ({ path: [...issue.path, key], message: "unknown key" }));
  const message = issue.message.replace(/^Invalid input: /, "").replace(/, received undefined$/, ", and it is missing");
  return [{ path: issue.path, message }];
}

/** Where a path's last key or item begins. For one that is missing, where the nearest that exists does. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number | undefined {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0];
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    const start = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(start)) break;
    offset = start.range?.[0];
    node = pair ? pair.value : start;
  }
  return offset;
}

/** js-yaml has read the values, and keeps no positions. So `yaml` reads the text again, only to find the lines. */
export function describeMistakes(file: string, text: string, error: z.ZodError): string {
  const lineCounter = new LineCounter();
  const document = parseAllDocuments(text, { lineCounter }).find(
    ({ contents }) => !isScalar(contents) || contents.value !== null,
  );
  return error.issues
    .flatMap(mistakesOf)
    .map((mistake) => ({
      ...mistake,
      line: lineCounter.linePos((document && offsetOf(document, mistake.path)) ?? 0).line,
    }))
    .sort((a, b) => a.line - b.line)
    .map(({ line, path, message }) => `${file}, line ${line}: ${z.core.toDotPath(path) || "the top level"}: ${message}`)
    .join("\n");
}
