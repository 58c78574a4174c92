// Validates the input of a request, and runs its operation.
import type { z } from "zod";
import { toJson, tryParseJson } from "@/lib/api/json";
import { invalid, refusal, type FieldError } from "@/lib/api/problem";
import type { Operation } from "@/server/features/operation";
import type { Ask } from "@/server/features/operations";

/** A repeated parameter becomes an array, so a schema that expects one value refuses it. */
function parseQuery<Query>(schema: z.ZodType<Query>, request: Request): Query {
  const parameters = new URL(request.url).searchParams;
  const entries = [...new Set(parameters.keys())].map((name) => {
    const values = parameters.getAll(name);
    return [name, values.length === 1 ? values[0] : values] as const;
  });
  return validate(schema, Object.fromEntries(entries), "Invalid query");
}

const toFieldError = (issue: z.core.$ZodIssue): FieldError =>
  issue.code === "unrecognized_keys" && issue.path.length === 0
    ? { field: issue.keys.join(", "), detail: "Unknown parameter" }
    : { field: issue.path.join(".") || "the top level", detail: issue.message };

export function validate<Input>(schema: z.ZodType<Input>, input: unknown, title: string): Input {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  throw invalid(result.error.issues.map(toFieldError), title);
}

/** Room for the longest text that any schema allows, even if JSON escapes every character. */
const MAX_BODY_BYTES = 2 ** 21;

/** Counts what arrives, because a chunked request states no length. */
async function readBody({ body }: Request): Promise<string> {
  const chunks: Uint8Array[] = [];
  const reader = body?.getReader();
  let size = 0;
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    size += part.value.length;
    if (size > MAX_BODY_BYTES) throw refusal(413, "Too large", `The body may have at most ${MAX_BODY_BYTES} bytes.`);
    chunks.push(part.value);
  }
  return Buffer.concat(chunks).toString();
}

async function parseBody<Body>(schema: z.ZodType<Body>, request: Request): Promise<Body> {
  // Against CSRF: a form cannot send this type, and a foreign script would need CORS, which Refloat never allows.
  if (!/^application\/json\s*(;|$)/i.test(request.headers.get("content-type") ?? ""))
    throw refusal(415, "Unsupported media type", "Send the body as application/json.");
  const body = tryParseJson(await readBody(request));
  if (body === undefined) throw refusal(400, "Invalid body", "The body is not JSON.");
  return validate(schema, body, "Invalid body");
}

export const inputOf = async (
  { query, body }: Pick<Operation, "query" | "body">,
  request: Request,
): Promise<unknown> => (body ? parseBody(body, request) : query && parseQuery(query, request));

export async function perform<Given extends { request: Request }>(operation: Operation<Given>, call: Given) {
  return operation.run(call, (await inputOf(operation, call.request)) as never);
}

export function withQuery(path: string, input: object): string {
  const given = Object.entries(input).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return `${path}?${new URLSearchParams(given).toString()}`;
}

/** Answers the GET routes among `operations` within this process, exactly as over HTTP. The caller is admitted already. */
export const askInProcess =
  <Given>(operations: Record<string, Operation<NoInfer<Given> & { request: Request }>>, given: Given): Ask =>
  async (path, input) => {
    const operation = Object.values(operations).find(({ route }) => route === `GET ${path}`);
    if (!operation) throw refusal(404, "Not found", `There is no route ${path}.`);
    const request = new Request(`http://localhost${withQuery(path, input)}`);
    return JSON.parse(toJson(await perform(operation, { ...given, request }))) as never;
  };
