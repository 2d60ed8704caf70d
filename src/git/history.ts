/** Reads single commits and whole histories through an engine. Every commit is checked against its id. */
import { copyText } from '../base/copy-text.js';
import { keepReachableFrom, type Commit, type History } from '../model/git/commit.js';
import type { PackCommit } from '../model/git/packed-commit.js';
import type { Engine } from './core/engine.js';
import { checkObject, readObject, requireBody } from './core/objects.js';
import { parseCommit } from './core/parse-commit.js';

/** Progress is reported once for this many commits. */
const PROGRESS_STEP = 2048;

export async function readCommit(engine: Engine, id: string): Promise<Commit> {
  return parseCommit(id, requireBody(await readObject(engine, id), id, 'commit'));
}

/**
 * Returns the ids of the commits of `history` that `start` reaches. If `start` is on another branch, that branch is
 * read back to where it leaves the history.
 */
export async function findReachedCommits(
  engine: Engine,
  history: History,
  start: string,
): Promise<Set<string>> {
  const [visited, reached] = [new Set([start]), new Set<string>()];
  // This loop also visits the ids that are added to the set while it runs.
  for (const id of visited) {
    const known = history.commits.get(id);
    if (known) reached.add(id);
    for (const parent of (known ?? (await readCommit(engine, id))).parents) visited.add(parent);
  }
  return reached;
}

/**
 * Reads every commit that `tip` reaches. The engine first supplies commits in bulk, but that list is not
 * trusted: parents that it left out are read afterwards, and extra commits are dropped. So it affects only
 * the speed.
 */
export async function readHistory(
  engine: Engine,
  tip: string,
  onProgress?: (commits: number) => void,
  pack?: PackCommit,
): Promise<History> {
  const commits = new Map<string, Commit>();
  /** The parents that have not come since a child named them. Each id maps to the one string that its commit and its children share. */
  const unread = new Map([[tip, tip]]);
  /** The commits other than the tip that no commit read so far has as a parent. */
  const childless = new Set<string>();
  const addParent = (written: string): string => {
    const id = copyText(written);
    const shared = unread.get(id);
    if (shared === undefined) unread.set(id, id);
    return shared ?? id;
  };
  const addCommit = (commit: Commit): void => {
    const id = unread.get(commit.id) ?? commit.id;
    if (!unread.delete(id)) childless.add(id);
    const parents = commit.parents.map(addParent);
    commits.set(id, pack ? pack(commit, id, parents) : commit);
    if (commits.size % PROGRESS_STEP === 0) onProgress?.(commits.size);
  };

  await engine.prefetch(tip, (id, bytes) => {
    const object = checkObject(id, bytes);
    if (object?.type === 'commit') addCommit(parseCommit(id, object.body));
    return object !== undefined;
  });
  while (unread.size > 0) {
    // A parent may have come before its child. That is rare, so it is looked for here, and not at every commit.
    for (const id of unread.keys()) if (commits.has(id) && unread.delete(id)) childless.delete(id);
    (await Promise.all([...unread.keys()].map((id) => readCommit(engine, id)))).forEach(addCommit);
  }
  // If only the tip has no child, every commit read is reachable from it, so skip the walk that drops extra
  // ones.
  const history = childless.size === 0 ? { tip, commits } : keepReachableFrom({ tip: null, commits }, tip);
  onProgress?.(history.commits.size);
  return history;
}
