import type { Change, FileVersion } from '../git/change.js';
import { readBlobs } from '../git/files.js';
import { committedChanges, type ChangeSet } from '../git/local-changes.js';
import { EXECUTABLE, FILE } from '../git/parse-tree.js';
import type { Repository } from '../git/repository.js';
import { diffPairs, type Pair } from '../git/tree-diff.js';
import type { Commit } from '../model/commit.js';
import { sortedBy } from '../model/order.js';
import type { TestDiff, TestPathPolicy } from '../model/test-change.js';
import { idsOf, type ChangedFile, type LoadBlobs } from './blobs.js';
import { createTestDiffer, diffTests } from './change.js';

/** A symbolic link or a submodule holds no tests of its own. */
const idOf = (version: FileVersion | undefined): string | null =>
  version?.mode === FILE || version?.mode === EXECUTABLE ? version.id : null;

const filesOf = (changes: readonly Change[]): ChangedFile[] =>
  changes.map(({ path, before, after }) => ({ path, before: idOf(before), after: idOf(after) }));

const versionsOf = (ids: readonly string[]): FileVersion[] => ids.map((id) => ({ id, mode: FILE }));

/** What committed, staged or working-tree changes do to the tests. A missing blob is refused. */
export function diffTestsOfChanges(set: ChangeSet, policy?: TestPathPolicy): Promise<TestDiff> {
  return diffTests(filesOf(set.changes), (ids) => set.readBlobs(versionsOf(ids)), policy);
}

export async function diffTestsBetween(
  repository: Repository,
  base: Pick<Commit, 'tree'> | null,
  head: Pick<Commit, 'tree'>,
  policy?: TestPathPolicy,
): Promise<TestDiff> {
  return diffTestsOfChanges(await committedChanges(repository, base, head), policy);
}

export interface PairsOptions {
  readonly policy?: TestPathPolicy | undefined;
  /** What a partial clone lacks becomes an unknown file. Otherwise it is refused. */
  readonly skipMissing?: boolean | undefined;
  readonly onProgress?: ((done: number, total: number) => void) | undefined;
}

/** Blobs are asked for, and held, for about this many files at a time. */
const FILES_PER_REQUEST = 50;

interface Group<T> {
  readonly changes: T[];
  needs: readonly ChangedFile[];
}

function groupsOf<T>(changes: readonly T[], needsOf: (change: T) => readonly ChangedFile[]): Group<T>[] {
  const groups: Group<T>[] = [];
  for (const change of changes) {
    let group = groups.at(-1);
    if (!group || group.needs.length >= FILES_PER_REQUEST) groups.push((group = { changes: [], needs: [] }));
    group.changes.push(change);
    group.needs = group.needs.concat(needsOf(change));
  }
  return groups;
}

/** The test diff of each pair, in order. Neighbours in history should be neighbours here, in either direction. */
export async function* diffTestsOfPairs<P extends Pair>(
  repository: Repository,
  pairs: readonly P[],
  { policy, skipMissing = false, onProgress }: PairsOptions = {},
): AsyncGenerator<{ readonly pair: P; readonly diff: TestDiff }> {
  const differ = createTestDiffer(policy);
  const read: LoadBlobs = (ids) => readBlobs(repository, versionsOf(ids), { skipMissing });
  function readAhead(group: Group<unknown> | undefined): ReturnType<LoadBlobs> {
    const blobs = read(idsOf(group?.needs ?? []));
    // Its failure is thrown when its turn comes, and is of no interest if the caller stops before then.
    blobs.catch(() => {});
    return blobs;
  }
  let done = 0;
  try {
    for await (const batch of diffPairs(repository, pairs, { skipMissing })) {
      const changes = batch.map((each) => ({ ...each, files: filesOf(each.changes) }));
      const groups = groupsOf(changes, ({ files }) => differ.relevant(files));
      let coming = readAhead(groups[0]);
      for (const [index, group] of groups.entries()) {
        const held = await coming;
        coming = readAhead(groups[index + 1]);
        const load: LoadBlobs = async (ids) => (ids.every((id) => held.has(id)) ? held : read(ids));
        for (const { pair, files, missing } of group.changes) {
          const diff = await differ.diff(files, load);
          const folders = missing.map((folder) => ({
            path: folder || '.',
            reason: 'its list of files is missing',
          }));
          onProgress?.(++done, pairs.length);
          yield {
            pair,
            diff: { ...diff, unknown: sortedBy([...diff.unknown, ...folders], ({ path }) => path) },
          };
        }
      }
    }
  } finally {
    differ.close();
  }
}
