import { getSystemErrorMap } from "node:util";
import type { YAMLException } from "js-yaml";
import { numberAt, textAt } from "@/lib/kube/fields";

/** What is wrong inside one file. It never quotes the file, which may hold a Secret. */
export class DumpError extends Error {
  constructor(
    message: string,
    /** Counted from 1. */
    readonly line?: number,
  ) {
    super(message);
  }
}

/** Puts the file, and the line where there is one, before whatever goes wrong. */
export async function naming<T>(file: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (cause) {
    const line = cause instanceof DumpError && cause.line ? `, line ${cause.line}` : "";
    const reason = getSystemErrorMap().get(numberAt(cause, "errno") ?? 0)?.[1] ?? textAt(cause, "message");
    throw new Error(`${textAt(cause, "path") ?? file}${line}: ${reason}`, { cause });
  }
}

// A parser says what it tripped over. These say what a person did, for the mistakes that are common in dumps.

/** How a line of YAML or JSON begins: with indentation, a comment, an item, a separator, a bracket or a key. */
const DATA_LINE = /^(?:$|[\s#{}\]-]|\[\s*(?:$|\{)|\.\.\.|[\w"'./-]+:(?:\s|$))/;
/** In the indentation, or on either side of a key's colon. */
export const NO_BREAK_SPACE = /^[ -]*\u00a0|(?:^[ -]*|[{,] ?)\w[\w./-]*(?:: *\u00a0|\u00a0:)/;
export const NO_BREAK_SPACE_MESSAGE = "a no-break space, as a web page or a chat adds, stands where a space must.";
const PROMPT_OR_COMMAND = /[$%>#❯](?:\s|$)|^➜|^(?:kubectl|clusterctl) /;
/** klog's header, as in `E0612 10:15:01.123456`, and what kubectl says without one. */
const KUBECTL_MESSAGE = /^(?:[EWI]\d{4} |Error from server|No resources found)/;

/** For a file that could not be parsed: the first line that was added or changed by copying it. */
export function findPastedLine(lines: readonly string[]): DumpError | undefined {
  for (const [index, line] of lines.entries()) {
    if (NO_BREAK_SPACE.test(line)) return new DumpError(NO_BREAK_SPACE_MESSAGE, index + 1);
    if (DATA_LINE.test(line)) continue;
    if (line.startsWith("```")) return new DumpError("a Markdown fence was pasted too. Delete this line.", index + 1);
    if (KUBECTL_MESSAGE.test(line))
      return new DumpError("a message from kubectl was saved with its output. Delete this line.", index + 1);
    if (PROMPT_OR_COMMAND.test(line))
      return new DumpError("a shell prompt or command was pasted with its output. Delete this line.", index + 1);
  }
}

/** How `kubectl describe` begins an object, and how `kubectl get` and `clusterctl describe` head a table. */
const FOR_PEOPLE = /^(?:Name: {2,}\S+\r?\n(?:Namespace|Labels): {2}|(?:NAMESPACE {2,})?NAME {2,}[A-Z])/m;

/** For a file that gave no objects: where kubectl's output for people begins, if it has any. */
export function findOutputForPeople(text: string): DumpError | undefined {
  const found = FOR_PEOPLE.exec(text);
  if (!found) return undefined;
  const what = found[0].startsWith("Name:") ? 'the output of "kubectl describe"' : "a table";
  const line = text.slice(0, found.index).split("\n").length;
  return new DumpError(`this is ${what}, which leaves out fields. Use "kubectl get -o yaml".`, line);
}

export function explainYamlError({ reason, mark }: YAMLException, text: string): DumpError {
  const line = mark.line + 1;
  const lines = text.split("\n", line);
  if (reason === "duplicated mapping key" && lines.at(-1)?.startsWith("apiVersion:"))
    return new DumpError('a second output was appended to the first. Put a line "---" before this one.', line);
  return findPastedLine(lines) ?? new DumpError(`not valid YAML: ${reason}`, line);
}
