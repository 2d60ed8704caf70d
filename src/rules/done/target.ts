/**
 * Checks a run against its target, the branch that work must land on: is the landed commit there, and was it
 * reverted?
 */
import { listFirstParentLine, type Commit, type History } from '../../model/git/commit.js';
import { getLineage, type Lineage } from '../../model/git/lineage.js';
import { shortenId } from '../../base/readable.js';
import type { Run } from '../../model/runs/assemble-run.js';
import { findReverts, type Reverts } from '../reverts/reverts.js';
import { makeFault, type DoneFault } from './codes.js';
import { listOwnCommits } from './work.js';

export interface Revert {
  readonly id: string;
  readonly revertedId: string;
  /** The commit that brought the revert to the target's first-parent line: the revert itself, or its merge. */
  readonly landedIn: Commit;
}

export interface TargetBranch {
  readonly has: (id: string) => boolean;
  /** Finds a revert of any of these commits that came after `landedId` and is still in effect. */
  readonly findRevert: (ids: readonly string[], landedId: string) => Revert | undefined;
}

/** `history` is that of the gate's `--target`, or of an audit's snapshot. */
export function createTargetBranch(history: History | undefined): TargetBranch {
  // The history is searched for reverts once, when the first run needs it.
  let index: { lineage: Lineage; reverts: Reverts; mainline: Commit[] } | undefined;

  function findRevert(ids: readonly string[], landedId: string): Revert | undefined {
    if (!history) return undefined;
    if (!index) {
      const lineage = getLineage(history);
      index = { lineage, reverts: findReverts(lineage), mainline: listFirstParentLine(history).reverse() };
    }
    const { lineage, reverts, mainline } = index;
    for (const revertedId of ids) {
      const id = reverts
        .listReverts(revertedId)
        .find((revert) => reverts.isInEffect(revert) && !lineage.isAncestor(revert, landedId));
      const landedIn = id && mainline.find((commit) => lineage.isAncestor(id, commit.id));
      if (id && landedIn) return { id, revertedId, landedIn };
    }
    return undefined;
  }

  return { has: (id) => history?.commits.has(id) ?? false, findRevert };
}

/** Git rounds a commit's time down to the second, so the commit may have been made up to this much later. */
const COMMIT_TIME_PRECISION_MS = 1000;

/** A revert ends a run as a rollback does. It makes the run's claim false only if it came before the claim. */
export function checkForRevert({ landing, result, claim }: Run, target: TargetBranch): DoneFault | undefined {
  const git = landing?.git;
  if (!git?.id || !target.has(git.id)) return undefined;
  const workIds = listOwnCommits(result).map(({ id }) => id);
  const revert = target.findRevert([git.id, ...git.rebasedIds, ...workIds], git.id);
  if (!revert) return undefined;
  const isBeforeClaim =
    (revert.landedIn.committedAt ?? Infinity) + COMMIT_TIME_PRECISION_MS <= (claim?.at ?? -Infinity);
  const expected = `${shortenId(revert.revertedId)} to stay on the target`;
  const seen = `its revert, ${shortenId(revert.id)}`;
  return makeFault('landing-reverted', isBeforeClaim ? 'LANDED' : null, expected, seen);
}
