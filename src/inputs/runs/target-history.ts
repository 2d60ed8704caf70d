/** Answers what a run needs to know about its target, the branch that work must land on, at one commit. */
import { isAncestor, listCommitsBetween } from '../../git/ancestry.js';
import { readCommit } from '../../git/history.js';
import type { Repository } from '../../git/repository.js';
import { listFirstParentLine, type Commit, type History } from '../../model/git/commit.js';
import { getLineage } from '../../model/git/lineage.js';

export interface TargetHistory {
  readonly tip: string;
  readonly has: (id: string) => Promise<boolean>;
  /**
   * Finds the commit that brought one of the target's commits to its first-parent line. That is the commit
   * itself, or the merge of its branch.
   */
  readonly findArrival: (id: string) => Promise<Commit | undefined>;
}

function createArrivalFinder(history: History): (id: string) => Commit | undefined {
  const lineage = getLineage(history);
  const line = listFirstParentLine(history).reverse();
  return (id) => line.find((commit) => lineage.isAncestor(id, commit.id));
}

/** For a gate, which asks about one run, and so reads only as much history as each answer needs. */
export function openTargetHistory(repository: Repository, tip: string): TargetHistory {
  return {
    tip,
    has: (id) => isAncestor(repository, id, tip),
    async findArrival(id) {
      const commits = [
        ...(await listCommitsBetween(repository, id, tip)),
        await readCommit(repository.source, id),
      ];
      return createArrivalFinder({ tip, commits: new Map(commits.map((commit) => [commit.id, commit])) })(id);
    },
  };
}

/** For an audit, which has read the whole history of its snapshot already. */
export function toTargetHistory(history: History): TargetHistory | undefined {
  if (history.tip === null) return undefined;
  let findArrival: ReturnType<typeof createArrivalFinder> | undefined;
  return {
    tip: history.tip,
    has: async (id) => history.commits.has(id),
    findArrival: async (id) => (findArrival ??= createArrivalFinder(history))(id),
  };
}
