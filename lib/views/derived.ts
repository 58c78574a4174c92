/**
 * Remembers what was worked out from a list or a row for as long as that lives. The diagnosis hands out the same array
 * until something in it changes, so an event that changes no row costs no walk over the fleet.
 */
export function derived<List extends object, Result>(compute: (list: List) => Result): (list: List) => Result {
  const results = new WeakMap<List, Result>();
  return (list) => {
    if (!results.has(list)) results.set(list, compute(list));
    return results.get(list) as Result;
  };
}
