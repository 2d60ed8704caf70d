import type { ExportedPullRequest, PullRequest, PullRequestEvent } from '../model/pull-request.js';
import { counted, readableNumber } from '../model/readable.js';
import type { Snapshot } from '../model/snapshot.js';
import type { Admitted, Instant } from '../model/time.js';
import type { Boundary } from './boundary.js';
import { PullRequestAsOf, type Ending } from './pull-request-as-of.js';

/** A forge closes a pull request as it merges it, and may date the two a moment apart. */
const MERGE_CLOSES_WITHIN_MS = 60_000;

function admitted<T extends { readonly at: Instant }>(
  dated: readonly T[] | undefined,
  { admit }: Boundary,
): (T & { at: Admitted })[] | undefined {
  return dated?.flatMap((item) => {
    const at = admit(item.at);
    return at === null ? [] : [{ ...item, at }];
  });
}

/** The closing that was in force at the cutoff. Events recover one that the export has since overwritten. */
function closing(
  pr: ExportedPullRequest,
  events: readonly PullRequestEvent<Admitted>[],
  boundary: Boundary,
): Admitted | null {
  const last = events.findLast(({ kind }) => kind === 'closed' || kind === 'reopened');
  const field = boundary.admit(pr.closedAt);
  const fromEvents = last?.kind === 'closed' ? last.at : null;
  const at = field !== null && (!last || field > last.at) ? field : fromEvents;
  const isTheMerge = at !== null && pr.mergedAt !== null && pr.mergedAt - at <= MERGE_CLOSES_WITHIN_MS;
  return isTheMerge ? null : at;
}

function ending(
  pr: ExportedPullRequest,
  events: readonly PullRequestEvent<Admitted>[],
  boundary: Boundary,
): Ending {
  const notClosed = pr.closedAt === undefined ? undefined : null;
  const mergedAt = boundary.admit(pr.mergedAt);
  if (mergedAt !== null) {
    const defect = mergedAt < pr.createdAt ? 'merged-before-created' : null;
    return { status: 'merged', mergedAt, closedAt: notClosed, defect };
  }
  const closedAt = closing(pr, events, boundary);
  const open: Ending = {
    status: notClosed === null ? 'open' : 'unmerged',
    mergedAt,
    closedAt: notClosed,
    defect: null,
  };
  // `state` is undated, so it tells what had happened by the cutoff only where there is none.
  const state = boundary.window.cutoff === null ? pr.state : undefined;
  if (pr.state === 'merged' && pr.mergedAt === null) {
    if (closedAt !== null || state === 'merged')
      return { ...open, status: 'merged', defect: 'merged-undated' };
    return typeof pr.closedAt === 'number' ? open : { ...open, defect: 'merged-undated' };
  }
  if (closedAt !== null && state !== 'open') {
    return {
      status: 'closed',
      mergedAt,
      closedAt,
      defect: closedAt < pr.createdAt ? 'closed-before-created' : null,
    };
  }
  if (pr.state === 'closed' && pr.closedAt === null && pr.mergedAt === null) {
    return { ...open, status: state ?? 'open', defect: 'closed-undated' };
  }
  return open;
}

function cutOne(pr: ExportedPullRequest, createdAt: Admitted, boundary: Boundary): PullRequest {
  const events = admitted(pr.events, boundary);
  const reviews = admitted(pr.reviews, boundary);
  return new PullRequestAsOf(
    pr,
    createdAt,
    ending(pr, events ?? [], boundary),
    (reviews ?? events) && { reviews, events },
  );
}

export function cutPullRequests(
  exported: readonly ExportedPullRequest[],
  boundary: Boundary,
): Required<Pick<Snapshot, 'prs' | 'earlierPrs'>> {
  const prs: PullRequest[] = [];
  const earlierPrs: PullRequest[] = [];
  let mergedLater = 0;
  for (const pr of exported) {
    const createdAt = boundary.admit(pr.createdAt);
    if (createdAt === null) continue;
    (boundary.isInWindow(createdAt) ? prs : earlierPrs).push(cutOne(pr, createdAt, boundary));
    if (pr.mergedAt !== null && boundary.admit(pr.mergedAt) === null) mergedLater += 1;
  }
  const createdLater = exported.length - prs.length - earlierPrs.length;
  if (createdLater + mergedLater > 0) {
    boundary.remark({
      code: 'after-cutoff',
      level: 'note',
      message: `After the cutoff, and not counted: ${counted(createdLater, 'pull request')} created, and ${readableNumber(mergedLater)} more merged.`,
    });
  }
  return { prs, earlierPrs };
}
