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
