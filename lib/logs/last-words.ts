import { splitEntries } from "./entries";
import { textOf, tidy } from "./excerpt";

/** The end of a run. A line without structure is kept whole, because a panic has none. */
export function lastWordsIn(tail: string): string[] {
  const lines: { words: string; times: number }[] = [];
  for (const { text, record } of splitEntries(tail)) {
    const [words, last] = [record ? textOf(record) : tidy(text), lines.at(-1)];
    // Each of a provider's controllers says the same as it shuts down.
    if (last?.words === words) last.times++;
    else lines.push({ words, times: 1 });
  }
  return lines.map(({ words, times }) => (times > 1 ? `${words} (${times} times)` : words));
}
