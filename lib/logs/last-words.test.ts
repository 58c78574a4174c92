import { expect, test } from "vitest";
import { lastWordsIn } from "./excerpt";

test("keeps a panic whole, and of a structured line only the message and the error", () => {
  const lines = [
    ...["a", "b"].map((name) => `I0601 12:00:00.000000       1 main.go:9] "All workers finished" controller="${name}"`),
    'E0601 12:00:00.000000       1 main.go:9] "Problem running manager" err="timed out" config="password: x"',
    "panic: \u001b[31mnil pointer",
    "main.main()",
    "\t/workspace/main.go:12 +0x1d",
  ];
  expect(lastWordsIn(lines.map((line) => `2026-06-01T12:00:00.5Z ${line}\n`).join(""))).toEqual([
    "All workers finished (2 times)",
    "Problem running manager: timed out",
    "panic: nil pointer",
    "main.main()\n\t/workspace/main.go:12 +0x1d",
  ]);
  expect(lastWordsIn("")).toEqual([]);
});
