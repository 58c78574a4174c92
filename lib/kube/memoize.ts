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
 * changes, so an event that changes no row causes no walk over the fleet.
 */
export function derived<List extends object, Result>(compute: (list: List) => Result): (list: List) => Result {
  const results = new WeakMap<List, Result>();
  return (list) => {
    if (!results.has(list)) results.set(list, compute(list));
    return results.get(list) as Result;
  };
}
