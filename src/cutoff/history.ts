/** Cuts the git history at the cutoff: chooses the snapshot commit, and keeps the commits that it reaches. */
import { formatIsoTime } from '../base/calendar.js';
import { catchRecountError, RecountError } from '../base/errors.js';
import type { Admitted } from '../base/time.js';
import { listFirstParentLine, keepReachableFrom, type Commit, type History } from '../model/git/commit.js';
import type { ExportedPullRequest } from '../model/prs/pull-request.js';
import { createBoundary, type Boundary } from './boundary.js';
import { hasNoLateCommit, listCommitsLandedSince } from './landed-commits.js';
import { skipLateMerges } from './late-merges.js';

export interface ReadHistory extends History {
  /** Whether the user pinned the tip with `--snapshot`, so that it must not be rewound to the cutoff. */
  readonly isPinned: boolean;
  /**
   * Whether the snapshot is known to be the branch's last commit by the cutoff. That is not known for a pinned
   * commit.
   */
  readonly isBranchTip: boolean;
  /** The commit that `--from` names, and the ids of the commits of this history that it reaches. */
  readonly from?: { readonly id: string; readonly reached: ReadonlySet<string> } | undefined;
}

export interface CutHistory {
  /** Everything reachable from the snapshot commit, whatever `since` and `from` are. */
  readonly history: History<Admitted>;
  /** The commits in the window, which `--since` and `--from` both limit. They are in no particular order. */
  readonly commits: readonly Commit<Admitted>[];
  /**
   * Lists the commits that landed in the window, whenever they were committed, or returns the reason why they are not
   * known.
   */
  readonly listLandedCommits: () => readonly Commit<Admitted>[] | { readonly unknown: string };
  /**
   * Set if the history ends before the window starts, and so says nothing about it. It is the reason to give for
   * null.
   */
  readonly whyHistoryIsStale?: string;
}

/**
 * Returns the id of the commit that the branch was on at the cutoff, or null if it had none. It goes back along the first-parent line to the first commit that
 * was committed by then, so a branch that was written before the cutoff and merged after it does not count. It skips
 * any commit whose date cannot be read, and the commits of any pull request that `prs` shows as merged after the
 * cutoff.
 */
export function findTipAtCutoff(
  history: History,
  { window, admit }: Boundary,
  prs: readonly ExportedPullRequest[] = [],
): string | null {
  if (window.cutoff === null) return history.tip;
  const line = listFirstParentLine(history);
  const isDatedInTime = (commit: Commit): boolean => admit(commit.committedAt) !== null;
  const byDate = line.findIndex(isDatedInTime);
  const start =
    byDate < 0 || prs.length === 0 ? byDate : skipLateMerges(history, line, byDate, prs, window.cutoff);
  const snapshot = start < 0 ? undefined : line.slice(start).find(isDatedInTime);
  return snapshot?.id ?? null;
}

/** Returns the history as it stood at the cutoff. A pinned one stays as it is. */
export function rewindHistory(
  history: ReadHistory,
  boundary: Boundary,
  prs?: readonly ExportedPullRequest[],
): History {
  return history.isPinned ? history : keepReachableFrom(history, findTipAtCutoff(history, boundary, prs));
}

/**
 * Marks the history as admitted, for the compiler. A commit that the snapshot reaches is admitted whatever its date,
 * so there is nothing to remove or to copy.
 */
function admitReachable(_history: History): asserts _history is History<Admitted> {}

/** Returns the test of whether a commit is one that `--since` and `--from` leave in. */
export function createWindowTest({ from }: ReadHistory, boundary: Boundary): (commit: Commit) => boolean {
  return ({ id, committedAt }) => boundary.isInWindow(committedAt) && !from?.reached.has(id);
}

/** Says so if `--from` is not an earlier commit of the snapshot, as the start of a release would be. */
function remarkOnRange({ from }: ReadHistory, { tip, commits }: History, boundary: Boundary): void {
  if (!from || tip === null) return;
  if (from.reached.has(tip)) {
    const message = 'The commit given as --from reaches the snapshot, so no commit is left to count.';
    boundary.remark({ code: 'empty-range', level: 'warning', message });
  } else if (!commits.has(from.id)) {
    const message =
      'The commit given as --from is on another branch. Only the commits that it shares with the snapshot are left out.';
    boundary.remark({ code: 'from-on-other-branch', level: 'warning', message });
  }
}

function findLandedCommits(
  history: History<Admitted>,
  { from }: ReadHistory,
  { window }: Boundary,
  prs: readonly ExportedPullRequest[],
): ReturnType<CutHistory['listLandedCommits']> {
  const { since, tz } = window;
  const before = since === null ? undefined : createBoundary({ cutoff: since - 1, since: null, tz });
  const tipBefore = before ? catchRecountError(() => findTipAtCutoff(history, before, prs)) : null;
  if (tipBefore instanceof RecountError)
    return {
      unknown:
        'it is not known which commits a fast-forward brought just after the window started: export commit counts',
    };
  const landed = listCommitsLandedSince(history, tipBefore, window);
  return from ? landed.filter(({ id }) => !from.reached.has(id)) : landed;
}

export function cutHistory(
  read: ReadHistory,
  boundary: Boundary,
  prs: readonly ExportedPullRequest[],
): CutHistory {
  const history = rewindHistory(read, boundary, prs);
  const tipDate = history.commits.get(history.tip ?? '')?.committedAt ?? null;
  if (tipDate !== null && boundary.admit(tipDate) === null) {
    const message = `The snapshot is dated ${formatIsoTime(tipDate)}, after the cutoff. All of its commits are counted.`;
    boundary.remark({ code: 'snapshot-after-cutoff', level: 'warning', message });
  }
  if (history.tip === null) {
    const message = 'The branch had no commit yet at the cutoff.';
    boundary.remark({ code: 'no-commit-by-cutoff', level: 'warning', message });
  }
  admitReachable(history);
  remarkOnRange(read, history, boundary);
  const all = [...history.commits.values()];
  const isInWindow = createWindowTest(read, boundary);
  const commits = all.every(isInWindow) ? all : all.filter(isInWindow);
  const { since } = boundary.window;
  const reachesWindow =
    since === null || all.some(({ committedAt }) => committedAt !== null && committedAt >= since);
  const listLandedCommits: CutHistory['listLandedCommits'] = () =>
    since === null && hasNoLateCommit(history, boundary.window)
      ? commits
      : findLandedCommits(history, read, boundary, prs);
  if (read.isBranchTip || reachesWindow) return { history, commits, listLandedCommits };
  const reason =
    'the window starts after the pinned snapshot: pin a later commit, or name the branch with --ref';
  const message = `Commits are not measured, since ${reason}.`;
  boundary.remark({ code: 'window-after-snapshot', level: 'warning', message });
  return { history, commits, listLandedCommits, whyHistoryIsStale: reason };
}
