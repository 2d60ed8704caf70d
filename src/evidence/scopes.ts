/**
 * Reads the records for a claim that has its own scope: a `since`, `cutoff`, `from` or `snapshot`. They are the records
 * that an audit with those options would read. Whatever was already read for the config (`first`) is used again.
 */
import type { OnProgress } from '../base/progress.js';
import { createBoundary, parseWindow } from '../cutoff/boundary.js';
import { createWindowTest, rewindHistory, type ReadHistory } from '../cutoff/history.js';
import type { Repository } from '../git/repository.js';
import type { GitSource } from '../inputs/sources.js';
import { keepReachableFrom, listFirstParentLine, type History } from '../model/git/commit.js';
import { EVIDENCE_KINDS, type EvidenceName } from './kinds.js';
import { findReusableExport, readAllEvidence } from './read.js';
import type { AuditSettings } from './settings.js';
import type { Records } from './snapshot.js';

/** The options that a scope sets for itself. Those that are undefined stay as they are. */
export type Scope = Partial<Pick<AuditSettings, 'since' | 'cutoff' | 'from' | 'snapshot'>>;

/** Records, together with the settings that they were read for. */
export interface ScopedRecords {
  readonly records: Records;
  readonly settings: AuditSettings;
}

function applyScope(settings: AuditSettings, scope: Scope): AuditSettings {
  const { since = settings.since, cutoff = settings.cutoff, from = settings.from } = scope;
  const commit = scope.snapshot !== undefined && { snapshot: scope.snapshot, ref: undefined };
  return { ...settings, since, cutoff, from, ...commit };
}

/** A scope's own cutoff rewinds even a pinned commit. Otherwise the cutoff would not apply to the commits. */
async function findHistory(
  repository: Repository,
  first: ReadHistory,
  settings: AuditSettings,
  scope: Scope,
): Promise<ReadHistory> {
  const tip = scope.snapshot === undefined ? first.tip : await repository.resolve(scope.snapshot);
  const { commits } =
    tip === null || first.commits.has(tip) ? keepReachableFrom(first, tip) : await repository.history(tip);
  const history = { tip, commits };
  const start = settings.from === undefined ? undefined : await repository.resolve(settings.from);
  const isPinned = settings.snapshot !== undefined;
  // A commit after the cutoff shows that the branch went on, so a window with no commits is known to have had none.
  const hasLaterCommit =
    (commits.get(tip ?? '')?.committedAt ?? -Infinity) > (parseWindow(settings).cutoff ?? Infinity);
  return {
    ...history,
    isPinned: isPinned && scope.cutoff === undefined,
    isBranchTip: !isPinned || (scope.cutoff !== undefined && hasLaterCommit),
    from:
      start === undefined ? undefined : { id: start, reached: await repository.findReached(history, start) },
  };
}

/** A `where` on author or agent needs these kinds of evidence, even if the metric does not declare them. */
const KINDS_FOR_FILTERS: readonly EvidenceName[] = ['mailmap', 'notes'];

type ReadCommits = Pick<GitSource, 'history' | 'isInWindow'>;

/** Returns whether `narrow` ends on the first-parent line of `wide`, and all its commits are in the window of `wide`. */
function isWithin(narrow: ReadCommits, wide: ReadCommits): boolean {
  const isOnLine = (history: History): boolean =>
    listFirstParentLine(history).some(({ id }) => id === narrow.history.tip);
  if (!isOnLine(wide.history)) return false;
  for (const commit of narrow.history.commits.values())
    if (narrow.isInWindow(commit) && !wide.isInWindow(commit)) return false;
  return true;
}

/** Picks the kinds of evidence that need not be read again: they are unused, or the first reading covers this scope. */
function pickReusable(
  first: ScopedRecords,
  settings: AuditSettings,
  git: ReadCommits | undefined,
  usedKinds: ReadonlySet<EvidenceName>,
): Records {
  const { history, prs } = first.records;
  const boundary = createBoundary(parseWindow(first.settings));
  const firstGit = history && {
    history: rewindHistory(history, boundary, prs?.all),
    isInWindow: createWindowTest(history, boundary),
  };
  const isNarrower = !git || !firstGit || isWithin(git, firstGit);
  const isSameEnd =
    git?.history.tip === firstGit?.history.tip && parseWindow(settings).cutoff === boundary.window.cutoff;
  const reusable = EVIDENCE_KINDS.filter(
    ({ name, alsoServes }) =>
      !(usedKinds.has(name) || KINDS_FOR_FILTERS.includes(name)) ||
      alsoServes === 'any-window' ||
      (isNarrower && (isSameEnd || alsoServes === 'earlier-snapshots')),
  );
  return Object.fromEntries(reusable.map(({ name }) => [name, first.records[name]]));
}

/** `usedKinds` are the kinds of evidence that the scope's figures need. No other is read for it from the repository. */
export async function readScope(
  first: ScopedRecords,
  scope: Scope,
  usedKinds: ReadonlySet<EvidenceName>,
  { claimFields, onProgress }: { claimFields: readonly string[]; onProgress: OnProgress },
): Promise<ScopedRecords> {
  if (Object.values(scope).every((value) => value === undefined)) return first;
  const { history } = first.records;
  // Without a repository, a scope's commits must not make the reading look for one.
  const settings = applyScope(first.settings, history ? scope : { since: scope.since, cutoff: scope.cutoff });
  const { records } = await readAllEvidence(settings, { kinds: usedKinds }, onProgress, {
    claimFields,
    findHistory: history && ((repository) => findHistory(repository, history, settings, scope)),
    prs: findReusableExport(first.records),
    pickReusable: (git) => pickReusable(first, settings, git, usedKinds),
  });
  return { records, settings };
}
