/** Checks a log against git: what was kept is there, what was reverted is gone, and each change is one commit. */
import type { Pair } from '../../git/tree-diff.js';
import type { Commit } from '../../model/commit.js';
import {
  isBaseline,
  stands,
  type CommitCheck,
  type Iteration,
  type RecordedLoop,
} from '../../model/iteration.js';
import { loopHistory, type LoopHistory, type LoopRepository } from './loop-history.js';

interface Step extends Pair {
  readonly iteration: Iteration;
}

async function checkLoop(
  loop: RecordedLoop,
  history: LoopHistory,
  git: LoopRepository,
): Promise<RecordedLoop> {
  const checks = new Map<Iteration, CommitCheck>();
  const steps: Step[] = [];
  const toldOf = new Set<string>();
  let lastKept: Commit | undefined;
  // A change that names no commit leaves it open whose commits lie between the two around it.
  let isUnbroken = true;
  for (const iteration of loop.iterations) {
    const commit = history.find(iteration.commit);
    const ownBase = history.find(iteration.base);
    const base = ownBase ?? lastKept;
    if (iteration.action === 'revert' && iteration.commit !== undefined) {
      const isRolledBack = !commit || (await history.isRolledBack(commit, base));
      checks.set(iteration, { isInHistory: commit !== undefined, isRolledBack });
    } else if (stands(iteration) && iteration.commit !== undefined) {
      const from = ownBase ?? (isUnbroken ? lastKept : undefined);
      const commits = commit && from && (await history.changesBetween(from, commit, toldOf));
      checks.set(iteration, { isInHistory: commit !== undefined, commits });
      // Against the last kept commit even where a base is given, so that no commit between them goes unread.
      if (commit && !isBaseline(iteration)) {
        steps.push({ iteration, before: lastKept ?? ownBase ?? history.parentOf(commit), after: commit });
      }
    }
    if (stands(iteration)) [lastKept, isUnbroken] = [commit ?? lastKept, commit !== undefined];
    if (commit && iteration.action === 'revert') toldOf.add(commit.id);
  }

  if (steps.length > 0 && (loop.pattern === 'test-and-fix' || loop.pattern === 'refactor')) {
    const { diffTestsOfPairs } = await import('../../test-diff/commits.js');
    for await (const { pair, diff } of diffTestsOfPairs(git.repository, steps, {
      skipMissing: git.skipMissing,
    })) {
      checks.set(pair.iteration, { isInHistory: true, ...checks.get(pair.iteration), tests: diff });
    }
  }
  return {
    ...loop,
    iterations: loop.iterations.map((iteration) => ({ ...iteration, git: checks.get(iteration) })),
  };
}

export async function checkCommits(
  loops: readonly RecordedLoop[],
  git: LoopRepository,
): Promise<RecordedLoop[]> {
  const history = loopHistory(
    git,
    loops.map(({ path }) => path),
  );
  const checked: RecordedLoop[] = [];
  for (const loop of loops) checked.push(await checkLoop(loop, history, git));
  return checked;
}
