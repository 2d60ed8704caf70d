/** Counts attested lines: the added lines that, according to the commit's git-ai note, a named tool wrote. */
import type { Context } from '../../metrics/index.js';
import type { LineRange } from '../../model/git/note.js';
import type { LineRecord } from './records.js';

/** Counts the lines that are in both lists. Each list's ranges are sorted, include both ends, and do not overlap. */
function countOverlap(first: readonly LineRange[], second: readonly LineRange[]): number {
  let count = 0;
  let [i, j] = [0, 0];
  for (let a = first[i], b = second[j]; a && b; a = first[i], b = second[j]) {
    count += Math.max(0, Math.min(a[1], b[1]) - Math.max(a[0], b[0]) + 1);
    // The range that ends first cannot overlap any later one of the other list.
    if (a[1] < b[1]) i++;
    else j++;
  }
  return count;
}

/**
 * A note can also name lines that its commit did not add, and those do not count. Returns null without `--notes`, or
 * if the commit's note cannot be read.
 */
export function countAttested(
  { owner, path, change }: LineRecord,
  { snapshot }: Context<never>,
): number | null {
  const note = snapshot.notes?.get(owner.commit.id);
  if (!snapshot.notes || note?.problem) return null;
  return countOverlap(change?.addedRanges ?? [], note?.linesByPath.get(path) ?? []);
}
