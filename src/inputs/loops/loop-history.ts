/**
 * Answers questions about a loop's commits, such as whether a failed change was rolled back. It uses only the
 * history of the snapshot, so whatever else a clone happens to hold, such as a commit that was reset away,
 * cannot change an answer.
 */
import { posix } from 'node:path';
import { appendTo, sortedBy } from '../../base/order.js';
import { listCommitsBetween } from '../../git/ancestry.js';
import type { Change } from '../../git/change.js';
import type { Repository } from '../../git/repository.js';
import { diffPairs, type CommitPair, type DiffOptions } from '../../git/tree-diff.js';
import { COMMIT_ID } from '../../model/attempts/attempt.js';
import { createCommitFinder, type Commit, type History } from '../../model/git/commit.js';

/** How many commits after a failed one are searched for its rollback. */
const MAX_ROLLBACK_DISTANCE = 200;

export interface LoopHistory {
  /** Finds a commit by its id, which may be short. Returns undefined unless exactly one commit matches. */
  find(id: string | undefined): Commit | undefined;
  getParent(commit: Commit): Commit | null;
  /**
   * Counts the commits of `base..head` that change work files and are not undone again, leaving out those in
   * `logged`.
   */
  countChanges(base: Commit, head: Commit, logged: ReadonlySet<string>): Promise<number | undefined>;
  /**
   * Whether the commit left the work as it was in `base`, or a later commit restored every file that it
   * changed.
   */
  isRolledBack(commit: Commit, base: Commit | undefined): Promise<boolean | undefined>;
}

export interface LoopRepository {
  readonly repository: Repository;
  readonly history: History;
  readonly skipMissing?: boolean | undefined;
}

/** Describes changes as text, so that a change and its exact reverse can be matched by comparing strings. */
const describeChanges = (
  changes: readonly Change[],
  from: 'before' | 'after',
  to: 'before' | 'after',
): string => JSON.stringify(changes.map((change) => [change.path, change[from]?.id, change[to]?.id]));

export function createLoopHistory(git: LoopRepository, logPaths: readonly string[]): LoopHistory {
  const { repository, history, skipMissing = false } = git;
  const findCommit = createCommitFinder(history);
  const children = new Map<string, Commit[]>();
  for (const commit of sortedBy(history.commits.values(), ({ id }) => id)) {
    for (const parent of commit.parents) appendTo(children, parent, commit);
  }
  const getParent = ({ parents }: Commit): Commit | null => history.commits.get(parents[0] ?? '') ?? null;

  // A loop that commits everything also commits its own log, which must not count as work.
  const logNames = new Set(logPaths.map((path) => posix.basename(path)));
  const isWork = (path: string): boolean => !logNames.has(posix.basename(path));

  /** Returns the changes of each pair, or undefined if a partial clone lacks a tree. */
  async function diffAll(
    pairs: readonly CommitPair[],
    filter: DiffOptions = { file: isWork },
  ): Promise<(readonly Change[])[] | undefined> {
    const all: (readonly Change[])[] = [];
    for await (const batch of diffPairs(repository, pairs, { ...filter, skipMissing })) {
      if (batch.some(({ missing }) => missing.length > 0)) return undefined;
      all.push(...batch.map(({ changes }) => changes));
    }
    return all;
  }

  function listDescendants(commit: Commit): Commit[] {
    const reached = new Set(children.get(commit.id));
    for (const { id } of reached) {
      if (reached.size >= MAX_ROLLBACK_DISTANCE) break;
      for (const child of children.get(id) ?? []) reached.add(child);
    }
    return [...reached];
  }

  return {
    getParent,
    find: (id = '') => (COMMIT_ID.test(id) ? findCommit(id.toLowerCase()) : undefined),
    async countChanges(base, head, logged) {
      if (head.parents.length === 1 && head.parents[0] === base.id) return 1;
      const range = (await listCommitsBetween(repository, base.id, head.id))
        .filter(({ parents }) => parents.length < 2)
        .reverse();
      const changed = await diffAll(range.map((commit) => ({ before: getParent(commit), after: commit })));
      if (!changed) return undefined;
      const surviving: { id: string; undo: string }[] = [];
      for (const [index, { id }] of range.entries()) {
        const changes = changed[index] ?? [];
        const description = describeChanges(changes, 'before', 'after');
        const undone = surviving.findLastIndex(({ undo }) => undo === description);
        if (undone >= 0) surviving.splice(undone, 1);
        else if (changes.length > 0)
          surviving.push({ id, undo: describeChanges(changes, 'after', 'before') });
      }
      return surviving.filter(({ id }) => !logged.has(id)).length;
    },
    async isRolledBack(commit, base) {
      const before = getParent(commit);
      const later = listDescendants(commit);
      if (commit.tree === base?.tree || later.some(({ tree }) => tree === before?.tree)) return true;
      const pairs = [before, base ?? before].map((start) => ({ before: start, after: commit }));
      const [ownChanges, sinceBase] = (await diffAll(pairs)) ?? [];
      if (!ownChanges || !sinceBase) return undefined;
      if (ownChanges.length === 0 || sinceBase.length === 0) return true;
      const paths = new Set(ownChanges.map(({ path }) => path));
      const folder = (dir: string): boolean => ownChanges.some(({ path }) => path.startsWith(`${dir}/`));
      const laterPairs = later.map((after) => ({ before, after }));
      const remaining = await diffAll(laterPairs, { folder, file: (path) => paths.has(path) });
      return remaining?.some((changes) => changes.length === 0);
    },
  };
}
