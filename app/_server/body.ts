import type { z } from "zod";
import { describeIssue } from "@/lib/api/parse-query";
import { refusal } from "@/lib/api/problem";

const MAX_BODY_BYTES = 16 * 1024;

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

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw refusal(400, "Invalid body", "The body is not JSON.");
  }
}

export async function parseBody<Body>(schema: z.ZodType<Body>, request: Request): Promise<Body> {
  // Against CSRF: a form cannot send this type, and a foreign script would need CORS, which Refloat never allows.
  if (!/^application\/json\s*(;|$)/i.test(request.headers.get("content-type") ?? ""))
    throw refusal(415, "Unsupported media type", "Send the body as application/json.");
  const result = schema.safeParse(parseJson(await readBody(request)));
  if (result.success) return result.data;
  throw refusal(400, "Invalid body", result.error.issues.map(describeIssue).join("; "));
}
