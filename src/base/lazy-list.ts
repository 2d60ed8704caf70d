/**
 * Lists whose items are made only when they are read. Reading one in short batches keeps only a few of its items in
 * memory, even if it has a million.
 */

/** A list whose items may be made only when they are read. Every array is one too. */
export interface LazyList<Item> extends Iterable<Item> {
  readonly length: number;
  slice(start: number, end: number): readonly Item[];
}

/** Few enough items to stay in the processor's cache while several loops pass over them. */
const BATCH_SIZE = 256;

/** Yields the items in order, in batches that are never empty. A list is sliced, which is faster than iterating over it. */
export function* listBatches<Item>(items: LazyList<Item> | Iterable<Item>): Generator<readonly Item[]> {
  if ('slice' in items) {
    for (let start = 0; start < items.length; start += BATCH_SIZE)
      yield items.slice(start, start + BATCH_SIZE);
    return;
  }
  const batch: Item[] = [];
  for (const item of items) {
    batch.push(item);
    if (batch.length === BATCH_SIZE) yield batch.splice(0);
  }
  if (batch.length > 0) yield batch;
}

/** Joins each item of one array with the item at the same position in another, which must be equally long. */
export function zipLazily<First, Second, Item>(
  firsts: readonly First[],
  seconds: readonly Second[],
  toItem: (first: First, second: Second) => Item,
): LazyList<Item> {
  function join(first: First, second: Second | undefined): Item {
    if (second === undefined) throw new Error('the lists to join are not equally long');
    return toItem(first, second);
  }
  return {
    length: firsts.length,
    slice: (start, end) => firsts.slice(start, end).map((first, at) => join(first, seconds[start + at])),
    *[Symbol.iterator]() {
      let at = 0;
      for (const first of firsts) yield join(first, seconds[at++]);
    },
  };
}
