/** The items of one list that the other lacks, counting repeats. */
export function surplus<T>(items: readonly T[], others: readonly T[], keyOf: (item: T) => string): T[] {
  const unmatched = new Map<string, number>();
  for (const key of others.map(keyOf)) unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const key = keyOf(item);
    const left = unmatched.get(key) ?? 0;
    unmatched.set(key, left - 1);
    return left <= 0;
  });
}
