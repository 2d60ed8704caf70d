/**
 * Works out from commit messages which commits were reverted. The figures `reverts.*`, the audit of task files and the
 * done gate share this rule. It cannot see a change that was undone by hand.
 */
import { some } from 'd3-array';
import { oncePerObject } from '../../base/memoize.js';
import type { Commit, History } from '../../model/git/commit.js';
import { getLineage, type Lineage } from '../../model/git/lineage.js';
import type { Instant } from '../../base/time.js';
import { readRevertMessage, type RevertMessage } from './revert-messages.js';
import { createTargetFinder } from './targets.js';

export interface Reverts {
  /** Whether a commit takes a change out. A revert of a revert does not, since it puts the change back. */
  readonly isUndoing: (id: string) => boolean;
  /** Whether a commit reverts any other, even a revert. Such a commit brings back older contents on purpose. */
  readonly isRevert: (id: string) => boolean;
  /**
   * Lists the commits that reverted a commit, oldest first. The reverted commit may be missing from the history, as
   * after a squash.
   */
  readonly listReverts: (id: string) => readonly string[];
  /** Lists the commits of the history that were ever reverted. */
  readonly listReverted: () => string[];
  /** Whether a revert is still in effect, which it is unless a revert that is in effect has reverted it. */
  readonly isInEffect: (revert: string) => boolean;
}

/**
 * Lists a commit and, if it is a merge, all the commits that it brought in. `mainline` is the parent that was merged
 * into, by default the first.
 */
function listBroughtCommits({ id, parents }: Commit, { listRange }: Lineage, mainline = ''): string[] {
  const mainlineId = parents.find((parent) => parent.startsWith(mainline)) ?? parents[0] ?? '';
  const merged = parents.filter((parent) => parent !== mainlineId);
  return [id, ...listRange(mainlineId, merged).map((commit) => commit.id)];
}

export const findReverts = oncePerObject((lineage: Lineage): Reverts => {
  const { commits, position } = lineage;
  const messages = new Map<Commit, RevertMessage>();
  for (const commit of commits) {
    const message = readRevertMessage(commit);
    if (message) messages.set(commit, message);
  }
  const findTargets = createTargetFinder(lineage, [...messages.values()]);

  // Each revert has an entry here, which is false if it puts a change back.
  const isUndoingById = new Map<string, boolean>();
  const revertsByTarget = new Map<string, string[]>();
  const mentionedIds: { id: string; revert: string }[] = [];

  /** Whether a commit takes a change out, or merges only commits that do. */
  function onlyUndoes(commit: Commit): boolean {
    const [, ...merged] = listBroughtCommits(commit, lineage);
    return isUndoingById.get(commit.id) ?? (merged.length > 0 && merged.every((id) => isUndoingById.get(id)));
  }

  function addRevert(commit: Commit, message: RevertMessage): void {
    const targets = findTargets(commit, message);
    const reverted = targets
      .flatMap((target) => listBroughtCommits(target, lineage, message.mainline))
      .filter((id) => position(id) < position(commit.id));
    // A merge may repeat the message of the revert that it brings in. That is one revert, and not two.
    const brought = listBroughtCommits(commit, lineage);
    if (reverted.some((id) => revertsByTarget.get(id)?.some((revert) => brought.includes(revert)))) return;
    mentionedIds.push(...message.ids.map((id) => ({ id, revert: commit.id })));
    // A squash lists the messages of its branch. A revert within that branch removes nothing from this history.
    if (reverted.length === 0 && message.title === undefined) return;
    isUndoingById.set(commit.id, !targets.some(onlyUndoes));
    for (const id of new Set(reverted))
      revertsByTarget.set(id, [...(revertsByTarget.get(id) ?? []), commit.id]);
  }

  for (const [commit, message] of messages) addRevert(commit, message);

  // Go from the newest revert back, so that it is already known whether each later revert is in effect.
  const revertedIds = new Set<string>();
  for (const { id } of [...messages.keys()].reverse()) {
    if (revertsByTarget.get(id)?.some((later) => !revertedIds.has(later))) revertedIds.add(id);
  }
  return {
    isUndoing: (id) => isUndoingById.get(id) ?? false,
    isRevert: (id) => isUndoingById.has(id),
    listReverts: (id) =>
      position(id) >= 0
        ? (revertsByTarget.get(id) ?? [])
        : mentionedIds.filter((mentioned) => id.startsWith(mentioned.id)).map(({ revert }) => revert),
    listReverted: () => [...revertsByTarget.keys()],
    isInEffect: (revert) => !revertedIds.has(revert),
  };
});

/** Maps each commit that is still reverted to the first of its reverts that is in effect. */
export function findStandingReverts<Time extends Instant>(
  history: History<Time>,
): Map<Commit<Time>, Commit<Time>> {
  const standing = new Map<Commit<Time>, Commit<Time>>();
  // Putting a long history in order takes time and memory, so it is not done for one that has no revert.
  if (!some(history.commits.values(), (commit) => readRevertMessage(commit))) return standing;
  const { listReverted, listReverts, isInEffect } = findReverts(getLineage(history));
  for (const id of listReverted()) {
    const [commit, revert] = [id, listReverts(id).find(isInEffect) ?? ''].map((each) =>
      history.commits.get(each),
    );
    if (commit && revert) standing.set(commit, revert);
  }
  return standing;
}
