/** "1 cluster", "3 clusters". */
export const count = (amount: number, noun: string, plural = `${noun}s`): string =>
  `${amount} ${amount === 1 ? noun : plural}`;

/** "a", "a and b", "a, b, c and 2 more". */
export function listNames(names: readonly string[], most = 3): string {
  const shown = names.length > most ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : (shown[0] ?? "");
}

/** Orders by code point, so that no result depends on the machine's locale. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** The first `most` characters, and an ellipsis if there were more. */
export const truncate = (text: string, most: number): string => (text.length > most ? `${text.slice(0, most)}…` : text);
