/** For a function of text that repeats, such as a kind. It forgets everything once it has seen many different ones. */
export function memoize<Key, Value extends NonNullable<unknown>>(compute: (key: Key) => Value): (key: Key) => Value {
  const cache = new Map<Key, Value>();
  return (key) => {
    const known = cache.get(key);
    if (known !== undefined) return known;
    if (cache.size >= 5000) cache.clear();
    const value = compute(key);
    cache.set(key, value);
    return value;
  };
}

/**
 * Memoizes a value by the identity of a list or row. The diagnosis returns the same array until something in it
 * changes, so an event that changes no row causes no walk over the fleet. Only the first argument is compared.
 */
export function derived<Key extends object, Rest extends unknown[], Result>(
  compute: (key: Key, ...rest: Rest) => Result,
): (key: Key, ...rest: Rest) => Result {
  const results = new WeakMap<Key, Result>();
  return (key, ...rest) => {
    if (!results.has(key)) results.set(key, compute(key, ...rest));
    return results.get(key) as Result;
  };
}
