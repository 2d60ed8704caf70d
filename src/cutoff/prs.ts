/**
 * Cuts pull requests at the cutoff. An export shows each one as it was on the day of the export, so its state at the
 * cutoff is rebuilt from its dated events.
 */
import { oncePerObject } from '../base/memoize.js';
import { formatCount, formatNumber } from '../base/readable.js';
import type { Admitted, Instant } from '../base/time.js';
import type { Commit, History } from '../model/git/commit.js';
import {
  getRowKey,
  listVersions,
  type Account,
  type ExportedPullRequest,
  type PullRequest,
  type PullRequestExport,
  type Review,
} from '../model/prs/pull-request.js';
import { findLandingCommits } from './bot-landings.js';
import { createBoundary, type Boundary, type OtherEvidence } from './boundary.js';
import { findMissingTimes, type MissingTimes } from './missing-times.js';
import { PullRequestAsOf, type Ending } from './pull-request-as-of.js';
import { pickRows, selectRows } from './pull-request-index.js';
import { combineVersions } from './pull-request-versions.js';
import { cutOrReuse } from './reused-cuts.js';

/** A forge closes a pull request when it merges it, but may record the two times this far apart. */
const MERGE_CLOSES_WITHIN_MS = 60_000;

/**
 * Returns the time of the closing that was in force at the cutoff, if any. If the pull request was reopened later,
 * the export's field has been overwritten, and only the events still show that closing.
 */
function findClosingTime(pr: ExportedPullRequest, boundary: Boundary): Admitted | null {
  const events = pr.events && boundary.admitEvents(pr.events);
  const last = events?.findLast(({ kind }) => kind === 'closed' || kind === 'reopened');
  const field = boundary.admit(pr.closedAt);
  const fromEvents = last?.kind === 'closed' ? last.at : null;
  const at = field !== null && (!last || field > last.at) ? field : fromEvents;
  const isTheMerge = at !== null && pr.mergedAt !== null && pr.mergedAt - at <= MERGE_CLOSES_WITHIN_MS;
  return isTheMerge ? null : at;
}

/** The field `state` has no date. It is known to have been true at the cutoff only if the row was not updated later. */
function getStateAtCutoff(pr: ExportedPullRequest, { window, admit }: Boundary): typeof pr.state {
  return window.cutoff === null || admit(pr.updatedAt) !== null ? pr.state : undefined;
}

/** Works out whether the pull request was merged, closed or open at the cutoff, and whether its times make sense. */
function findEnding(pr: ExportedPullRequest, boundary: Boundary): Ending {
  const notClosed = pr.closedAt === undefined ? undefined : null;
  const mergedAt = boundary.admit(pr.mergedAt);
  if (mergedAt !== null) {
    const defect = mergedAt < pr.createdAt ? 'merged-before-created' : null;
    return { status: 'merged', mergedAt, closedAt: notClosed, defect };
  }
  const closedAt = findClosingTime(pr, boundary);
  const status = notClosed === null ? 'open' : 'unmerged';
  const open: Ending = { status, mergedAt, closedAt: notClosed, defect: null };
  const state = getStateAtCutoff(pr, boundary);
  if (pr.isEndUndated && state === undefined && typeof pr.closedAt !== 'number') {
    // It ended at some time before its last update, and nothing shows whether that was before the cutoff.
    const defect = pr.state === 'merged' || pr.isLandedByBot ? 'merged-undated' : 'closed-undated';
    return { status: 'unmerged', mergedAt, closedAt: undefined, defect };
  }
  if (pr.state === 'merged' && pr.mergedAt === null) {
    if (closedAt !== null || state === 'merged')
      return { ...open, status: 'merged', defect: 'merged-undated' };
    return typeof pr.closedAt === 'number' ? open : { ...open, defect: 'merged-undated' };
  }
  if (closedAt !== null && state !== 'open') {
    const defect = closedAt < pr.createdAt ? 'closed-before-created' : null;
    return { status: 'closed', mergedAt, closedAt, defect };
  }
  if (pr.state === 'closed' && pr.closedAt === null && pr.mergedAt === null) {
    return { ...open, status: state ?? 'open', defect: 'closed-undated' };
  }
  return open;
}

const getAppName = ({ login }: Account): string => login.toLowerCase().replace(/\[bot\]$/, '');

/**
 * Finds the apps in an export, each with the time at which it first acted. gh marks an account as an app when it opens
 * or merges a pull request, but not when it reviews one, so this is used to recognise such reviewers.
 */
const findFirstActsOfApps = oncePerObject((exported: readonly ExportedPullRequest[]) => {
  const apps = new Map<Account, Instant>();
  const addIfApp = (account: Account | null | undefined, at: Instant | null): void => {
    if (account?.isBot && at !== null && at < (apps.get(account) ?? Infinity)) apps.set(account, at);
  };
  // Without reviews nobody needs the list, and building it takes a pass over the whole export.
  const rows = exported.some((pr) => pr.reviews ?? pr.earlier) ? exported.flatMap(listVersions) : [];
  for (const row of rows) {
    addIfApp(row.author, row.createdAt);
    addIfApp(row.mergedBy, row.mergedAt);
    for (const review of row.reviews ?? []) addIfApp(review.author, review.at);
  }
  return [...apps];
});

/** Lists the apps that had acted by the cutoff. */
function listApps(exported: readonly ExportedPullRequest[], { admit }: Boundary): Set<string> {
  const apps = findFirstActsOfApps(exported).filter(([, at]) => admit(at) !== null);
  return new Set(apps.map(([app]) => getAppName(app)));
}

/**
 * Marks a review whose author has the name of a known app. An app cannot be a member of a repository, so a member
 * with that name is a person.
 */
function markApp(review: Review<Admitted>, apps: ReadonlySet<string>): Review<Admitted> {
  const { author, association } = review;
  const isUnmarkedApp = author?.isBot === false && association !== 'member' && apps.has(getAppName(author));
  return isUnmarkedApp ? { ...review, sharesNameWithApp: true } : review;
}

/**
 * Rewrites a pull request that a bot landed and then closed, as if the forge had merged it at the time of closing. It
 * is not known who asked for that merge.
 */
function toMergedRow(row: ExportedPullRequest, pr: PullRequest, commit?: Commit): ExportedPullRequest {
  const merge = { mergedAt: pr.closedAt ?? null, mergeCommit: commit?.id ?? row.mergeCommit };
  return { ...row, ...merge, state: 'merged', mergedBy: row.mergedBy && null, isLandedByBot: true };
}

function cutPullRequest(
  pr: ExportedPullRequest,
  createdAt: Admitted,
  boundary: Boundary,
  apps: ReadonlySet<string>,
): PullRequest {
  const events = pr.events && boundary.admitEvents(pr.events);
  const admittedReviews = pr.reviews && boundary.admitEvents(pr.reviews);
  const reviews = apps.size === 0 ? admittedReviews : admittedReviews?.map((review) => markApp(review, apps));
  const ending = findEnding(pr, boundary);
  return new PullRequestAsOf(
    pr,
    createdAt,
    pr.undatedCreation ? { ...ending, defect: 'created-undated' } : ending,
    (reviews ?? events) && { reviews, events },
  );
}

export interface CutPullRequests {
  /** The pull requests created in the window, in no particular order. */
  readonly prs: readonly PullRequest[];
  /** Those created before `since` that are not known to have ended before it. The flow figures count them too. */
  readonly carriedPrs: readonly PullRequest[];
  /** Lists all that were created by the cutoff. One that is not counted may still explain a commit in the window. */
  readonly listAllPrs: () => readonly PullRequest[];
}

interface PullRequestSources {
  /** Every pull request in the exports, including those that `--pr-author` leaves out. */
  readonly exported: readonly ExportedPullRequest[];
  /** The history as of the cutoff. Its commits show which closed pull requests a bot landed. */
  readonly history?: History | undefined;
}

/** Cuts rows that were created by the cutoff, and returns their pull requests in the same order. */
function cutRows(
  rows: readonly ExportedPullRequest[],
  boundary: Boundary,
  { exported, history }: PullRequestSources,
): PullRequest[] {
  const apps = listApps(exported, boundary);
  const closed: { index: number; row: ExportedPullRequest; pr: PullRequest }[] = [];
  const all = rows.map((latest, index) => {
    const createdAt = boundary.admit(latest.createdAt);
    if (createdAt === null)
      throw new Error(`${getRowKey(latest)} was selected, although it is later than the cutoff`);
    const row = combineVersions(latest, boundary);
    const pr = cutPullRequest(row, createdAt, boundary, apps);
    const isClosed =
      pr.status === 'closed' || (pr.status === 'unmerged' && getStateAtCutoff(row, boundary) === 'closed');
    if (isClosed && (history || row.isLandedByBot)) closed.push({ index, row, pr });
    return pr;
  });

  const closings = closed.map(({ row, pr: { repository, number, closedAt } }) => ({
    host: row.host,
    repository,
    number,
    closedAt,
  }));
  const commits = history && findLandingCommits(closings, history);
  for (const [position, { index, row, pr }] of closed.entries()) {
    const commit = commits?.[position];
    // A label or a title is about the row's latest closing, so it counts only if that closing came by the cutoff.
    const isLabelled =
      row.isLandedByBot && (typeof row.closedAt !== 'number' || boundary.admit(row.closedAt) !== null);
    if (commit || isLabelled)
      all[index] = cutPullRequest(toMergedRow(row, pr, commit), pr.createdAt, boundary, apps);
  }
  return all;
}

/**
 * Returns the time by which a merged or closed pull request had ended. An ending with no time of its own came no later
 * than the row's closing or last update. One that is dated before the creation counts from the creation.
 */
function getLatestEnd(pr: PullRequest, row: ExportedPullRequest | undefined): Instant {
  return Math.max(pr.createdAt, pr.mergedAt ?? pr.closedAt ?? row?.closedAt ?? row?.updatedAt ?? Infinity);
}

export function cutPullRequests(
  wanted: readonly ExportedPullRequest[],
  boundary: Boundary,
  sources: PullRequestSources,
): CutPullRequests {
  const { since, cutoff } = boundary.window;
  const cutAll = (rows: readonly ExportedPullRequest[]): PullRequest[] => cutRows(rows, boundary, sources);
  if (since === null && cutoff === null) {
    const prs = cutAll(wanted);
    return { prs, carriedPrs: [], listAllPrs: () => prs };
  }
  // With a history, no row can be put off or reused: the closings together show if a bot's commits name a former repository.
  const selected = selectRows(wanted, { since: sources.history ? null : since, cutoff });
  const { older, begun, listEnded, createdLater, mergedLater } = selected;
  if (createdLater + mergedLater > 0) {
    const message = `After the cutoff, and not counted: ${formatCount(createdLater, 'pull request')} created, and ${formatNumber(mergedLater)} more merged.`;
    boundary.remark({ code: 'after-cutoff', level: 'note', message });
  }
  function cutShared(positions: readonly number[]): PullRequest[] {
    if (sources.history || cutoff === null) return cutAll(pickRows(wanted, positions));
    const appCount = listApps(sources.exported, boundary).size;
    return cutOrReuse(wanted, positions, { cutoff, appCount }, cutAll);
  }
  if (since === null) {
    const prs = cutShared(begun);
    return { prs, carriedPrs: [], listAllPrs: () => prs };
  }

  // Of a series, only the older ones are in several periods.
  const cutOlder = older.length > 0 ? cutShared(older) : [];
  const cutBegun = cutAll(pickRows(wanted, begun));
  const mayBeOpenInWindow = (pr: PullRequest, position = 0): boolean =>
    (pr.status !== 'merged' && pr.status !== 'closed') || getLatestEnd(pr, wanted[position]) >= since;
  const carriedPrs = cutOlder.filter((pr, index) => mayBeOpenInWindow(pr, older[index]));
  const prs: PullRequest[] = [];
  cutBegun.forEach((pr, index) => {
    // If no event shows a pull request's creation, it was created before the events were collected, and so before the
    // window.
    if (boundary.isInWindow(pr.createdAt) && !pr.undatedCreation) prs.push(pr);
    else if (mayBeOpenInWindow(pr, begun[index])) carriedPrs.push(pr);
  });
  let all: PullRequest[] | undefined;
  return {
    prs,
    carriedPrs,
    listAllPrs: () => (all ??= [...cutAll(listEnded()), ...cutOlder, ...cutBegun]),
  };
}

export interface CutPullRequestExport extends CutPullRequests, MissingTimes {
  readonly isRedacted: boolean;
  /** Like `listAllPrs`, but it also has those that `--pr-author` leaves out. */
  readonly listExportedPrs: () => readonly PullRequest[];
}

export function cutPullRequestExport(
  { counted: wanted, all, isRedacted }: PullRequestExport,
  boundary: Boundary,
  { history }: OtherEvidence,
): CutPullRequestExport {
  const cut = cutPullRequests(wanted, boundary, { exported: all, history });
  // The remarks are about the counted pull requests, so a second cut makes none.
  const listExportedPrs = (): readonly PullRequest[] =>
    (wanted === all
      ? cut
      : cutPullRequests(all, createBoundary(boundary.window), { exported: all, history })
    ).listAllPrs();
  return { ...cut, ...findMissingTimes(wanted, cut.prs, boundary.window), isRedacted, listExportedPrs };
}
