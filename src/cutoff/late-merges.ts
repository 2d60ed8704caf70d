/**
 * Finds the commits that are dated before the cutoff but reached the branch after it, according to the pull-request
 * export. That happens in two ways: a fast-forward keeps the dates of the pull request's commits, and a merge queue
 * writes its commit before it runs the tests.
 */
import { createCommitFinder, isSameRebase, type Commit, type History } from '../model/git/commit.js';
import { refused, type RecountError } from '../base/errors.js';
import { groupedBy, sortedBy } from '../base/order.js';
import { getRowKey, listVersions, type ExportedPullRequest } from '../model/prs/pull-request.js';
import { shortenId } from '../base/readable.js';
import type { Instant } from '../base/time.js';

/** A merged pull request whose last commit is on the first-parent line. */
interface Merge {
  readonly pr: ExportedPullRequest;
  readonly mergedAt: Instant;
  /** The commit's position on the line, counted from the tip. */
  readonly position: number;
}

const TRUNK = /^(?:refs\/heads\/)?(?:main|master|trunk)$/;

/**
 * Returns whether a pull request takes commits from the trunk to another branch, as for a release. Those commits were
 * on the trunk already.
 */
export function leavesTrunk({ headBranch, baseBranch }: ExportedPullRequest): boolean {
  return TRUNK.test(headBranch ?? '') && !TRUNK.test(baseBranch ?? '');
}

/** A forge writes a squash commit at the moment of the merge, so the two times are no further apart than this. */
const WRITTEN_AT_MERGE_MS = 60_000;

/**
 * Keeps the merges into the audited branch. Its name is not known, so it is taken to be the most common base, or the
 * base of the last merge by the cutoff.
 */
function keepMergesIntoBranch(merges: readonly Merge[], cutoff: Instant): Merge[] {
  const intoTrunk = merges.filter(({ pr }) => !leavesTrunk(pr));
  const [[usualBase] = []] = sortedBy(
    groupedBy(intoTrunk, ({ pr }) => pr.baseBranch),
    ([, group]) => -group.length,
  );
  const [last] = sortedBy(
    intoTrunk.filter(({ mergedAt }) => mergedAt <= cutoff),
    ({ mergedAt }) => -mergedAt,
  );
  const bases = new Set([null, usualBase, last?.pr.baseBranch]);
  return intoTrunk.filter(({ pr }) => bases.has(pr.baseBranch));
}

function createUnknownSnapshotError(pr: ExportedPullRequest, earlier: Commit | undefined): RecountError {
  const guess = earlier
    ? ` The last one that an earlier pull request brought is ${shortenId(earlier.id)}.`
    : '';
  return refused({
    code: 'snapshot-unknown',
    message: `pull request ${getRowKey(pr)} was merged by fast-forward after the cutoff, and it is not known which of the commits dated before the cutoff are its own`,
    remedy: `Give --snapshot the commit that the branch was on at the cutoff.${guess} Or use an export with commit counts, such as the GraphQL one.`,
  });
}

/**
 * Returns how many commits a pull request put on the first-parent line, or undefined if that is not known. `commits`
 * start with its last commit, and stop before the first commit that is known not to belong to it.
 */
function countOwnCommits({ pr, mergedAt }: Merge, commits: readonly Commit[]): number | undefined {
  const [last] = commits;
  if (!last) return 0;
  const isForgeCommit = pr.headCommit
    ? !last.id.startsWith(pr.headCommit)
    : last.parents.length > 1 || mergedAt - (last.committedAt ?? 0) <= WRITTEN_AT_MERGE_MS;
  if (isForgeCommit) {
    if (last.parents.length > 1) return 1;
    const end = commits.findIndex((commit) => commit.parents.length > 1 || !isSameRebase(commit, last));
    return Math.max(Math.min(end < 0 ? commits.length : end, pr.commitCount ?? Infinity), 1);
  }
  const ownCommits = commits.slice(0, pr.commitCount);
  // If the branch was merged into the pull request, the first-parent line no longer follows the branch's own history.
  if (ownCommits.some(({ parents }) => parents.length > 1)) return undefined;
  if (pr.commitCount !== undefined) return Math.max(ownCommits.length, 1);
  const earlierHeads = listVersions(pr).flatMap(({ headCommit, reviews = [] }) => [
    headCommit,
    ...reviews.map(({ commit }) => commit),
  ]);
  const oldest = ownCommits.at(-1) ?? last;
  return oldest === last || earlierHeads.includes(oldest.id) ? ownCommits.length : undefined;
}

/**
 * Moves back from position `start` on the first-parent line until it is below every pull request that was merged
 * after the cutoff, and returns that position. It refuses the audit if the export shows such a merge, but does not
 * show how many commits it brought.
 */
export function skipLateMerges(
  history: History,
  line: readonly Commit[],
  start: number,
  prs: readonly ExportedPullRequest[],
  cutoff: Instant,
): number {
  const findCommit = createCommitFinder(history);
  const positions = new Map(line.map((commit, position) => [commit, position]));
  const onLine = prs.flatMap((pr): Merge[] => {
    const merged = listVersions(pr).findLast(({ mergedAt }) => mergedAt !== null);
    const commit = findCommit(merged?.mergeCommit ?? merged?.headCommit);
    const position = commit && positions.get(commit);
    return position === undefined || !merged?.mergedAt
      ? []
      : [{ pr: { ...merged, earlier: pr.earlier }, mergedAt: merged.mergedAt, position }];
  });
  const merges = sortedBy(
    keepMergesIntoBranch(onLine, cutoff),
    ({ position }) => position,
    ({ mergedAt }) => mergedAt,
  );
  const lastMergeInTime = merges.find(({ position, mergedAt }) => position >= start && mergedAt <= cutoff);
  // A late merge cannot include the root commit, or anything from a merge that came before the cutoff.
  const lowestPosition = lastMergeInTime?.position ?? line.length - 1;
  const oldestLateMerge = merges.findLast(
    ({ position, mergedAt }) => position < lowestPosition && mergedAt > cutoff,
  );
  if (!oldestLateMerge || start >= lowestPosition) return start;
  const count = countOwnCommits(oldestLateMerge, line.slice(oldestLateMerge.position, lowestPosition));
  if (count === undefined)
    throw createUnknownSnapshotError(oldestLateMerge.pr, lastMergeInTime && line[lastMergeInTime.position]);
  return Math.max(start, oldestLateMerge.position + count);
}
