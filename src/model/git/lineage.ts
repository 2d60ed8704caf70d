/** Sorts the commits of a history, and answers questions of ancestry without asking git. */
import { permute } from 'd3-array';
import type { Commit, History } from './commit.js';
import { oncePerObject } from '../../base/memoize.js';
import { compareKeys } from '../../base/order.js';
import type { Instant } from '../../base/time.js';

/** The commits of a history, oldest first, with lookups for their order and ancestry. */
export interface Lineage<Time extends Instant = Instant> {
  readonly commits: readonly Commit<Time>[];
  /** The commit's index in `commits`, or -1 if it is not there. */
  readonly position: (id: string) => number;
  /** A commit is its own ancestor. */
  readonly isAncestor: (ancestor: string, descendant: string) => boolean;
  /** Lists the commits that any of `tips` reaches and `base` does not, newest first. */
  readonly listRange: (base: string, tips: readonly string[]) => Commit<Time>[];
}

/** Finds a commit's index in the unsorted list. Its position is its place after sorting. */
type FindIndex = (id: string) => number | undefined;

/**
 * Commits that were read from git store the order in which they came as `index`. If that is their order in `commits`
 * too, it is used, which saves the memory of a map from every id to its index.
 */
function createIndexFinder(history: History, commits: readonly Commit[]): FindIndex {
  if (commits.every((commit, index) => commit.index === index)) return (id) => history.commits.get(id)?.index;
  const indexes = new Map<string, number>();
  commits.forEach(({ id }, index) => indexes.set(id, index));
  return (id) => indexes.get(id);
}

/**
 * Returns the indexes of the commits, sorted by the latest commit time among each commit and its ancestors, then by
 * its distance from a root, then by its id. So a parent comes before its child, even if a wrong clock dated it later.
 */
function sortIndexes(commits: readonly Commit[], findIndex: FindIndex): number[] {
  const times = new Float64Array(commits.length);
  // A depth of 0 means that the commit has not been ranked yet.
  const depths = new Uint32Array(commits.length);
  const pending: number[] = [];
  /**
   * Ranks a commit, which means setting its time and depth, and returns true. If some of its parents are not ranked
   * yet, it adds those to `pending` and returns false. Recursion would overflow the stack on a long history.
   */
  function tryToRank(index: number): boolean {
    const pendingBefore = pending.length;
    let time = commits[index]?.committedAt ?? 0;
    let depth = 0;
    for (const id of commits[index]?.parents ?? []) {
      const parent = findIndex(id);
      if (parent === undefined) continue;
      if (depths[parent] === 0) pending.push(parent);
      time = Math.max(time, times[parent] ?? 0);
      depth = Math.max(depth, depths[parent] ?? 0);
    }
    if (pending.length > pendingBefore) return false;
    times[index] = time;
    depths[index] = depth + 1;
    return true;
  }
  for (let start = commits.length - 1; start >= 0; start--) {
    pending.push(start);
    while (pending.length > 0) if (tryToRank(pending.at(-1) ?? start)) pending.pop();
  }
  // This sort is quick, because git lists commits nearly newest first.
  return commits
    .map((_, index) => index)
    .sort(
      (a, b) =>
        (times[a] ?? 0) - (times[b] ?? 0) ||
        (depths[a] ?? 0) - (depths[b] ?? 0) ||
        compareKeys(commits[a]?.id ?? null, commits[b]?.id ?? null),
    );
}

function createLineage<Time extends Instant>(history: History<Time>): Lineage<Time> {
  const unsorted = [...history.commits.values()];
  const findIndex = createIndexFinder(history, unsorted);
  const order = sortIndexes(unsorted, findIndex);
  const commits = permute(unsorted, order);
  const positions = new Int32Array(order.length);
  order.forEach((index, at) => (positions[index] = at));
  const position = (id: string): number => positions[findIndex(id) ?? -1] ?? -1;

  function isAncestor(ancestor: string, descendant: string): boolean {
    const ancestorPosition = position(ancestor);
    // A breadth-first search: the loop also visits what is added to the set. It skips commits that sort
    // before the ancestor, since those cannot descend from it.
    const reached = new Set(ancestorPosition < 0 ? [] : [position(descendant)]);
    for (const index of reached) {
      if (index === ancestorPosition) return true;
      for (const parent of commits[index]?.parents ?? []) {
        if (position(parent) >= ancestorPosition) reached.add(position(parent));
      }
    }
    return false;
  }

  // Children sort after their parents, so going backwards it is always known whether `base` reaches a commit.
  function listRange(base: string, tips: readonly string[]): Commit<Time>[] {
    const [fromBase, fromTips] = [new Set([position(base)]), new Set(tips.map(position))];
    const range: Commit<Time>[] = [];
    for (let at = Math.max(...fromBase, ...fromTips); fromTips.size > 0 && at >= 0; at--) {
      const [commit, isFromBase, isFromTip] = [commits[at], fromBase.delete(at), fromTips.delete(at)];
      if (!commit || !(isFromBase || isFromTip)) continue;
      if (!isFromBase) range.push(commit);
      for (const parent of commit.parents) (isFromBase ? fromBase : fromTips).add(position(parent));
    }
    return range;
  }

  return { commits, position, isAncestor, listRange };
}

/** Several rules need the order of one history, so it is worked out once. */
export const getLineage = oncePerObject(createLineage);

/** Sorts commits by commit time, except that no commit comes before one of its parents. */
export function sortOldestFirst<Time extends Instant>(history: History<Time>): readonly Commit<Time>[] {
  return getLineage(history).commits;
}
