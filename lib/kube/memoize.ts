/** For a function of a kind, a condition type or a field's name. It forgets everything if it is given many different ones. */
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
