/** Two lists being matched, one rule after another. What is matched leaves `lost` and `gained`. */
export interface Pairing<T> {
  readonly pairs: [before: T, after: T][];
  readonly lost: Set<T>;
  readonly gained: Set<T>;
}

export function pairing<T>(before: Iterable<T>, after: Iterable<T>): Pairing<T> {
  return { pairs: [], lost: new Set(before), gained: new Set(after) };
}

/** Starts with the items that two lists begin and end with already matched, which is most of them. */
export function pairingOfEnds<T>(
  before: readonly T[],
  after: readonly T[],
  isSame: (a: T, b: T) => boolean,
): Pairing<T> {
  const pairs: [T, T][] = [];
  const most = Math.min(before.length, after.length);
  function matches(index: number): boolean {
    const [old, now] = [before.at(index), after.at(index)];
    if (pairs.length === most || old === undefined || now === undefined || !isSame(old, now)) return false;
    pairs.push([old, now]);
    return true;
  }
  let [head, tail] = [0, 0];
  while (matches(head)) head += 1;
  while (matches(-1 - tail)) tail += 1;
  const middleOf = (items: readonly T[]): Set<T> => new Set(items.slice(head, items.length - tail));
  return { pairs, lost: middleOf(before), gained: middleOf(after) };
}

function join<T>(state: Pairing<T>, before: T, after: T): void {
  state.pairs.push([before, after]);
  state.lost.delete(before);
  state.gained.delete(after);
}

/** Matches items with equal keys, in order. An undefined key matches nothing. */
export function pairByKey<T>(state: Pairing<T>, keyOf: (item: T) => string | undefined): void {
  if (state.lost.size === 0 || state.gained.size === 0) return;
  const waiting = new Map<string | undefined, T[]>();
  for (const item of [...state.gained].reverse()) {
    const key = keyOf(item);
    const queue = waiting.get(key) ?? [];
    queue.push(item);
    if (key !== undefined) waiting.set(key, queue);
  }
  for (const item of state.lost) {
    const match = waiting.get(keyOf(item))?.pop();
    if (match !== undefined) join(state, item, match);
  }
}

/** Past this many candidates in all, each item is scored only against those near its own position. */
const MOST_SCORES = 250_000;

/** Matches the items that score best together, down to `least`. Ties go to the earlier items. */
export function pairByScore<T>(
  state: Pairing<T>,
  least: number,
  scoreOf: (before: T, after: T) => number,
): void {
  const [lost, gained] = [[...state.lost], [...state.gained]];
  const reach = Math.ceil(MOST_SCORES / lost.length);
  const scored = lost.flatMap((before, index) => {
    const middle = Math.floor((index * gained.length) / lost.length);
    return gained.slice(Math.max(0, middle - reach), middle + reach).flatMap((after) => {
      const score = scoreOf(before, after);
      return score >= least ? [{ before, after, score }] : [];
    });
  });
  for (const { before, after } of scored.sort((a, b) => b.score - a.score)) {
    if (state.lost.has(before) && state.gained.has(after)) join(state, before, after);
  }
}
