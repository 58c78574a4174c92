/** "team=web", for each of these keys that the labels have. */
export const labelPairs = (keys: readonly string[], labels: Record<string, string> = {}): string[] =>
  keys.filter((key) => Object.hasOwn(labels, key)).map((key) => `${key}=${labels[key]}`);
