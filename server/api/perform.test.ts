import { expect, test } from "vitest";
import { z } from "zod";
import { OPERATIONS } from "./operations";
import { perform } from "./perform";

const post = (schema, body) =>
  perform(
    { body: schema, run: (_, input) => input },
    {
      request: new Request("http://localhost", {
        method: "POST",
        headers: { "content-type": "application/json" },
        body,
      }),
    },
  );

/** JSON of a schema's shape, with every text and list as long as it may be, and every character escaped. */
function longest({ type, properties = {}, items, maxItems = 1, maxLength = 50 }) {
  if (type === "array") return `[${Array(maxItems).fill(longest(items)).join()}]`;
  if (type !== "object") return `"${"\\u0436".repeat(maxLength)}"`;
  return `{${Object.entries(properties).map(([key, schema]) => `"${key}":${longest(schema)}`)}}`;
}

test.each(Object.values(OPERATIONS).filter(({ body }) => body))("the longest body of $route fits", async ({ body }) => {
  const text = longest(z.toJSONSchema(body, { io: "input" }));
  expect(await post(z.unknown(), text)).toEqual(JSON.parse(text));
});

test("a longer body is refused", async () => {
  await expect(post(z.unknown(), JSON.stringify("x".repeat(2 ** 21)))).rejects.toThrow("at most 2097152 bytes");
});
