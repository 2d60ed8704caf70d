/** Feeds the test diff from git: one change for a gate, or a long run of commits for a backtest. */
import { setImmediate } from 'node:timers/promises';
import { sortedBy } from '../base/order.js';
import type { Change, FileVersion } from '../git/change.js';
import type { ChangeSet } from '../git/checkout/local-changes.js';
import { EXECUTABLE, FILE } from '../git/core/parse-tree.js';
import { readBlobs } from '../git/files.js';
import type { Repository } from '../git/repository.js';
import { diffPairs, type CommitPair, type PairDiff } from '../git/tree-diff.js';
import { MISSING_FROM_CLONE, type TestDiff, type TestPathPolicy } from '../model/tests/test-change.js';
import type { Blobs, ChangedFile, LoadBlobs } from './blobs.js';
import { createTestDiffer } from './change.js';
import type { FileContents } from './file-reader.js';
import type { ListFilesBefore } from './unchanged-tests.js';

/** A symbolic link or a submodule holds no tests of its own, so it counts as no file. */
const getBlobId = (version: FileVersion | undefined): string | null =>
  version?.mode === FILE || version?.mode === EXECUTABLE ? version.id : null;

const toChangedFiles = (changes: readonly Change[]): ChangedFile[] =>
  changes.map(({ path, before, after }) => ({ path, before: getBlobId(before), after: getBlobId(after) }));

const toBlobIds = (files: Iterable<readonly [string, FileVersion | undefined]>): Map<string, string> =>
  new Map(
    [...files].flatMap(([path, version]) => (version && getBlobId(version) ? [[path, version.id]] : [])),
  );

const toFileVersions = (ids: readonly string[]): FileVersion[] => ids.map((id) => ({ id, mode: FILE }));

/** A test diff with what it was made from, which `risk/` needs in order to rank its findings. */
export interface ComparedChange {
  readonly diff: TestDiff;
  /** Every changed file, whether or not it has to do with tests. */
  readonly files: readonly ChangedFile[];
  readonly contents: readonly FileContents[];
  readonly load: LoadBlobs;
}

/** Returns what committed, staged or uncommitted changes do to the tests. A missing blob is an error. */
export async function diffTestsOfChanges(set: ChangeSet, policy?: TestPathPolicy): Promise<ComparedChange> {
  const [files, differ] = [toChangedFiles(set.changes), createTestDiffer(policy)];
  const load: LoadBlobs = (ids) => set.readBlobs(toFileVersions(ids));
  const contents = await differ.readFiles(files, await load(differ.listNeededBlobs(files)));
  const listFilesBefore: ListFilesBefore = async () => toBlobIds(await set.listFilesBefore());
  return { diff: await differ.diff(files, contents, load, listFilesBefore), files, contents, load };
}

export interface PairsOptions {
  readonly policy?: TestPathPolicy | undefined;
  /** Report a file that a partial clone lacks as unknown. Otherwise it is an error. */
  readonly skipMissing?: boolean | undefined;
}

/** Blobs are loaded, and held in memory, for a batch of changes at a time. A batch ends at either of these limits. */
const BLOBS_PER_BATCH = 60;
const CHANGES_PER_BATCH = 200;
/** With fewer changes than this, starting a thread for the parser takes longer than it saves. */
const MIN_CHANGES_FOR_THREAD = 100;
/** A parsed file is kept only if one of this many later changes edits it. */
const CHANGES_LISTED_AHEAD = 1000;

type PairChange<Pair extends CommitPair> = Omit<PairDiff<Pair>, 'changes'> & {
  readonly files: readonly ChangedFile[];
};

/** Marks work that is started ahead. If it fails, that is thrown when it is awaited, and is no unhandled rejection. */
function inBackground<T>(work: Promise<T>): Promise<T> {
  work.catch(() => {});
  return work;
}

/** Yields each item only once `count` more have been taken, which starts the work on those. */
async function* readAhead<T>(items: AsyncIterable<T>, count = 1): AsyncGenerator<T> {
  const waiting: T[] = [];
  for await (const item of items) {
    waiting.push(item);
    if (waiting.length > count) yield* waiting.splice(0, 1);
  }
  while (waiting.length > 0) yield* waiting.splice(0, 1);
}

/**
 * Yields the test diff of each pair of commits, in order. It is fastest if the pairs follow history, oldest
 * first. Three stages overlap: while one batch is compared, the next is parsed, and git unpacks the one after
 * that.
 */
export async function* diffTestsOfPairs<Pair extends CommitPair>(
  repository: Repository,
  pairs: readonly Pair[],
  { policy, skipMissing = false }: PairsOptions = {},
): AsyncGenerator<ComparedChange & { readonly pair: Pair }> {
  const threaded =
    pairs.length >= MIN_CHANGES_FOR_THREAD ? await import('./parser/threaded-reader.js') : undefined;
  const thread = threaded?.startParserThread();
  const differ = createTestDiffer(policy, thread?.readTree);
  const load: LoadBlobs = (ids) => readBlobs(repository, toFileVersions(ids), { skipMissing });

  /** A folder that a partial clone lacks is left out, and added to `missing`. */
  async function listFiles(commit: CommitPair['before'], missing: Set<string>): Promise<Map<string, string>> {
    for await (const [listing] of diffPairs(repository, [{ before: null, after: commit }], { skipMissing })) {
      for (const folder of listing?.missing ?? []) missing.add(folder);
      return toBlobIds((listing?.changes ?? []).map(({ path, after }) => [path, after]));
    }
    return new Map();
  }

  /** For each content, the last of the changes that start from it, and are listed but not yet read. */
  const lastUses = new Map<string | null, PairChange<Pair>>();

  async function* listChanges(): AsyncGenerator<PairChange<Pair>> {
    for await (const pairDiffs of diffPairs(repository, pairs, { skipMissing })) {
      for (const { pair, missing, changes } of pairDiffs) {
        const change = { pair, missing, files: toChangedFiles(changes) };
        for (const { before } of change.files) lastUses.set(before, change);
        yield change;
      }
    }
  }

  function readFiles(change: PairChange<Pair>, blobs: Blobs): Promise<FileContents[]> {
    const contents = inBackground(differ.readFiles(change.files, blobs));
    for (const { before } of change.files) if (lastUses.get(before) === change) lastUses.delete(before);
    return contents;
  }

  async function* loadBatches(): AsyncGenerator<{ changes: PairChange<Pair>[]; blobs: Promise<Blobs> }> {
    let [changes, ids]: [PairChange<Pair>[], Set<string>] = [[], new Set()];
    for await (const change of readAhead(listChanges(), CHANGES_LISTED_AHEAD)) {
      changes.push(change);
      for (const id of differ.listNeededBlobs(change.files)) ids.add(id);
      if (ids.size < BLOBS_PER_BATCH && changes.length < CHANGES_PER_BATCH) continue;
      yield { changes, blobs: inBackground(load([...ids])) };
      [changes, ids] = [[], new Set()];
    }
    yield { changes, blobs: inBackground(load([...ids])) };
  }

  async function* parseBatches(): AsyncGenerator<
    (PairChange<Pair> & { contents: Promise<FileContents[]> })[]
  > {
    for await (const batch of readAhead(loadBatches())) {
      const blobs = await batch.blobs;
      const changes = batch.changes.map((change) => ({ ...change, contents: readFiles(change, blobs) }));
      differ.keepParsed((blobId) => lastUses.has(blobId));
      yield changes;
    }
  }

  try {
    for await (const changes of readAhead(parseBatches())) {
      for (const { pair, files, missing, contents } of changes) {
        // Let the event loop run, because git unpacks blobs only as fast as its pipe is emptied.
        await setImmediate();
        const missingFolders = new Set(missing);
        const diff = await differ.diff(files, await contents, load, () =>
          listFiles(pair.before, missingFolders),
        );
        const folders = [...missingFolders].map((folder) => ({
          path: folder || '.',
          reason: MISSING_FROM_CLONE.folder,
        }));
        const unknown = sortedBy([...diff.unknown, ...folders], ({ path }) => path);
        yield { pair, diff: { ...diff, unknown }, files, contents: await contents, load };
      }
    }
  } finally {
    thread?.close();
  }
}
