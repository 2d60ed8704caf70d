/** Finds each time that a task was marked done, and judges that claim by the history that follows it. */
import { group } from 'd3-array';
import { getLineage, type Lineage } from '../../model/git/lineage.js';
import type { Finding } from '../../model/results/report.js';
import type { Snapshot } from '../../evidence/snapshot.js';
import type { TaskEvent, TaskHistory, TaskRef } from '../../model/tasks/task.js';
import type { Admitted } from '../../base/time.js';
import type { DoneClaim } from './claim.js';
import { findCommitsByTask } from './task-mentions.js';
import { findReverts, type Reverts } from '../../rules/reverts/reverts.js';
import { createKeyResolver, findRounds, type ClaimRound, type SetAsideChange } from './rounds.js';

interface HistoryFacts {
  readonly lineage: Lineage<Admitted>;
  readonly reverts: Reverts;
  readonly workCommits: ReadonlySet<string>;
}

const toTaskFacts = ({ id, title, tracker, path }: TaskRef): Omit<Finding, 'code'> => ({
  task: id,
  title,
  tracker,
  path,
});

/**
 * Finds the first revert, after the claim, of the work that the claim was based on. `mentions` are the commits of
 * this round that mention the task.
 */
function findRevert(
  { claim, withdrawal }: ClaimRound,
  mentions: readonly string[],
  { lineage: { position }, reverts, workCommits }: HistoryFacts,
): { commit: string; reverted: string } | undefined {
  const before = mentions.filter((id) => position(id) <= position(claim.commit));
  // Some loops mark the task done first and commit the work next. Any later mention is a follow-up, not the work.
  const basis = before.length > 0 ? before : mentions.slice(0, 1);
  const work = basis.length === 0 && workCommits.has(claim.commit) ? [claim.commit] : basis;
  // A revert that also withdraws the claim counts even if it is undone later, because undoing it makes a new claim.
  for (const reverted of [...work, claim.commit])
    if (withdrawal && reverts.listReverts(reverted).includes(withdrawal.commit))
      return { commit: withdrawal.commit, reverted };
  const end = withdrawal ? position(withdrawal.commit) : Infinity;
  for (const reverted of work) {
    const commit = reverts
      .listReverts(reverted)
      .find((id) => position(id) > position(claim.commit) && position(id) < end && reverts.isInEffect(id));
    if (commit) return { commit, reverted };
  }
  return undefined;
}

function judgeClaim(
  round: ClaimRound,
  mentions: readonly string[],
  unchecked: TaskHistory['unchecked'][number] | undefined,
  facts: HistoryFacts,
): Pick<DoneClaim, 'verdict' | 'reason' | 'findings'> {
  const { claim, withdrawal } = round;
  const uncheckedFindings = (unchecked && !withdrawal ? [unchecked] : []).map(({ lines, ...task }) => ({
    code: 'criterion-unchecked',
    ...toTaskFacts(task),
    commit: claim.commit,
    line: lines[0] ?? null,
    criteria: lines.length,
  }));
  const revert = findRevert(round, mentions, facts);
  const proof = revert ?? (withdrawal && { commit: withdrawal.commit });
  if (proof) {
    const code = revert ? 'done-reverted' : 'done-withdrawn';
    const finding = { code, ...toTaskFacts(withdrawal ?? claim), ...proof, claimed_in: claim.commit };
    return { verdict: 'false', reason: code, findings: [finding, ...uncheckedFindings] };
  }
  if (uncheckedFindings.length > 0)
    return { verdict: 'unproven', reason: 'criterion-unchecked', findings: uncheckedFindings };
  const { reverts } = facts;
  return mentions.some((id) => !reverts.listReverts(id).some(reverts.isInEffect))
    ? { verdict: 'supported', reason: null, findings: [] }
    : { verdict: 'unproven', reason: 'no-linked-commit', findings: [] };
}

/**
 * Lists the claims that were made in the window. Rounds are built from the whole history, so that a claim in the
 * window is judged in the same way whatever `--since` is.
 */
export function findTaskClaims(snapshot: Snapshot): { claims: DoneClaim[]; setAside: SetAsideChange[] } {
  const { tasks, history, commits = [] } = snapshot;
  if (!tasks || !history) return { claims: [], setAside: [] };
  const lineage = getLineage(history);
  const reverts = findReverts(lineage);
  const facts = { lineage, reverts, workCommits: tasks.workCommits };
  const resolveKey = createKeyResolver(tasks.events);
  const events = tasks.events.map((event) => ({ ...event, key: resolveKey(event.key) }));
  const isWork = (id: string): boolean => tasks.workCommits.has(id) && !reverts.isUndoing(id);
  // Searching every message is slow, and a period of a series often has no claim to judge.
  let commitsByTask: ReadonlyMap<string, string[]> | undefined;
  const unchecked = new Map(tasks.unchecked.map((task) => [resolveKey(task.key), task]));
  const { rounds, setAside } = findRounds(events, lineage, reverts);
  const listings = group(
    events.filter(({ kind }) => kind === 'listed'),
    ({ key }) => key,
  );
  const wasListedBefore = ({ key, commit }: TaskEvent): boolean =>
    listings.get(key)?.some((listing) => lineage.position(listing.commit) < lineage.position(commit)) ??
    false;
  const inWindow = new Map(commits.map((commit) => [commit.id, commit]));

  const claims = [...rounds].flatMap(([key, taskRounds]) =>
    taskRounds.flatMap((round, index) => {
      const { claim, withdrawal } = round;
      const commit = inWindow.get(claim.commit);
      if (!commit) return [];
      const start = lineage.position(taskRounds[index - 1]?.withdrawal?.commit ?? '');
      const end = withdrawal ? lineage.position(withdrawal.commit) : Infinity;
      commitsByTask ??= findCommitsByTask(lineage.commits, events, isWork);
      const mentions = (commitsByTask.get(key) ?? []).filter(
        (id) => lineage.position(id) > start && lineage.position(id) < end,
      );
      return {
        source: claim.tracker,
        task: claim.id,
        title: claim.title,
        worker: commit.authorName,
        claimedAt: commit.committedAt,
        commit: commit.id,
        wasNeverOpen: index === 0 && !wasListedBefore(claim),
        ...judgeClaim(round, mentions, unchecked.get(key), facts),
      };
    }),
  );
  return { claims, setAside: setAside.filter(({ event }) => inWindow.has(event.commit)) };
}
