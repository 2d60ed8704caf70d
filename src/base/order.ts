/** Sorts and groups records in an order that is the same on every machine, whatever its locale. */

export type SortKey = string | number | null;

/** Compares strings by UTF-16 code unit and numbers by size. Null sorts last. */
export function compareKeys(a: SortKey, b: SortKey): number {
  if (a === b) return 0;
  if (a === null || b === null) return a === null ? 1 : -1;
  return a < b ? -1 : 1;
}

/**
 * Returns a copy sorted by each key in turn. End on a unique key, so that the input order cannot affect the
 * result.
 */
export function sortedBy<T>(items: Iterable<T>, ...keys: readonly ((item: T) => SortKey)[]): T[] {
  return [...items].sort((a, b) => {
    for (const key of keys) {
      const order = compareKeys(key(a), key(b));
      if (order !== 0) return order;
    }
    return 0;
  });
}

/** Adds a value to the list under a key, and creates that list if it is the first. */
export function appendTo<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** Joins lists into one. If only one of them has items, that one is returned, and not a copy. */
export function joinLists<T>(lists: readonly T[][]): T[] {
  const filled = lists.filter((list) => list.length > 0);
  return filled.length > 1 ? filled.flat() : (filled[0] ?? []);
}

/** Returns `[key, items]` pairs, sorted by key. The items of a group keep their input order. */
export function groupedBy<T, K extends SortKey>(items: Iterable<T>, key: (item: T) => K): [K, T[]][] {
  const groups = new Map<K, T[]>();
  for (const item of items) appendTo(groups, key(item), item);
  return sortedBy(groups, ([name]) => name);
}

/**
 * Returns the items that `others` lacks. An item that appears twice in `items` and once in `others` is returned once.
 */
export function subtractItems<T>(
  items: readonly T[],
  others: readonly T[],
  getKey: (item: T) => string = String,
): T[] {
  if (items.length === 0 || others.length === 0) return [...items];
  const unmatched = new Map<string, number>();
  for (const key of others.map(getKey)) unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const key = getKey(item);
    const left = unmatched.get(key) ?? 0;
    if (left > 0) unmatched.set(key, left - 1);
    return left === 0;
  });
}
