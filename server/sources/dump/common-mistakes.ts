// A parser says what it tripped over. These say what a person did, for the mistakes that are common in dumps.

import type { YAMLException } from "js-yaml";
import { DumpError } from "./dump-error";

/** How a line of YAML or JSON begins: with indentation, a comment, an item, a separator, a bracket or a key. */
const DATA_LINE = /^(?:$|[\s#{}\]-]|\[\s*(?:$|\{)|\.\.\.|[\w"'./-]+:(?:\s|$))/;
const NO_BREAK_SPACE = /^[ -]*(?:\w[\w./-]*:)?\u00a0/;
const PROMPT_OR_COMMAND = /[$%>#❯](?:\s|$)|^➜|^(?:kubectl|clusterctl) /;
/** klog's header, as in `E0612 10:15:01.123456`, and what kubectl says without one. */
const KUBECTL_MESSAGE = /^(?:[EWI]\d{4} |Error from server|No resources found)/;

/** For a file that could not be parsed: the first line that was added or changed by copying it. */
export function findPastedLine(lines: readonly string[]): DumpError | undefined {
  for (const [index, line] of lines.entries()) {
    if (NO_BREAK_SPACE.test(line))
      return new DumpError("a no-break space, as a web page or a chat adds, stands where a space must.", index + 1);
    if (DATA_LINE.test(line)) continue;
    if (line.startsWith("```")) return new DumpError("a Markdown fence was pasted too. Delete this line.", index + 1);
    if (KUBECTL_MESSAGE.test(line))
      return new DumpError("a message from kubectl was saved with its output. Delete this line.", index + 1);
    if (PROMPT_OR_COMMAND.test(line))
      return new DumpError("a shell prompt or command was pasted with its output. Delete this line.", index + 1);
  }
}

export function explainYamlError({ reason, mark }: YAMLException, text: string): DumpError {
  const line = mark.line + 1;
  const lines = text.split("\n", line);
  if (reason === "duplicated mapping key" && lines.at(-1)?.startsWith("apiVersion:"))
    return new DumpError('a second output was appended to the first. Put a line "---" before this one.', line);
  return findPastedLine(lines) ?? new DumpError(`not valid YAML: ${reason}`, line);
}
