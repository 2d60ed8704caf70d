import type { Commit, History } from '../model/commit.js';
import type { Engine } from './engine.js';
import { bodyOf, checkedObject, readObject, readObjects, type GitObject } from './objects.js';
import { parseCommit } from './parse-commit.js';

const PROGRESS_STEP = 2048;

function toCommit(id: string, object: GitObject | undefined): Commit {
  return parseCommit(id, bodyOf(object, id, 'commit'));
}

export async function readCommit(engine: Engine, id: string): Promise<Commit> {
  return toCommit(id, await readObject(engine, id));
}

export async function readCommits(engine: Engine, ids: readonly string[]): Promise<Commit[]> {
  const objects = await readObjects(engine, ids);
  return ids.map((id) => toCommit(id, objects.get(id)));
}

/**
 * Every commit that `tip` reaches. A commit is admitted only once an admitted commit has named it as a
 * parent, so the engine's prefetch can change how long this takes but not what it returns.
 */
export async function readHistory(
  engine: Engine,
  tip: string,
  onProgress?: (commits: number) => void,
): Promise<History> {
  const commits = new Map<string, Commit>();
  const wanted = new Set([tip]);
  const admit = (commit: Commit): void => {
    wanted.delete(commit.id);
    commits.set(commit.id, commit);
    for (const parent of commit.parents) if (!commits.has(parent)) wanted.add(parent);
    if (commits.size % PROGRESS_STEP === 0) onProgress?.(commits.size);
  };

  await engine.prefetch(tip, (id, bytes) => {
    if (bytes && wanted.has(id)) admit(toCommit(id, checkedObject(id, bytes)));
  });
  while (wanted.size > 0) (await readCommits(engine, [...wanted])).forEach(admit);
  onProgress?.(commits.size);
  return { tip, commits };
}
