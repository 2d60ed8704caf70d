/** Each moment from creation to merge belongs to exactly one phase, so that the phases sum to the latency. */
import type { PullRequest } from '../../model/pull-request.js';
import type { Instant } from '../../model/time.js';
import type { Reviewed } from './reviewed.js';

export const PHASES = ['draft', 'waiting', 'in_review', 'approved'] as const;

export type Phase = (typeof PHASES)[number];

/** The milliseconds between creation and `until` that it spent as a draft. */
export function draftMs({ createdAt, events = [], openedAsDraft }: PullRequest, until: Instant): number {
  let total = 0;
  let since: Instant | null = openedAsDraft ? createdAt : null;
  for (const { kind, at } of events) {
    if (at > until) break;
    const time = Math.max(at, createdAt);
    if (kind === 'draft') since ??= time;
    else if (kind === 'ready' && since !== null) {
      total += time - since;
      since = null;
    }
  }
  return since === null ? total : total + Math.max(until - since, 0);
}

/** Time as a draft is draft time, whatever reviews had come by then. */
export function phaseSeconds(phase: Phase, reviewed: Reviewed, mergedAt: Instant): number {
  const { pr, firstReview, firstApproval } = reviewed;
  if (phase === 'draft') return draftMs(pr, mergedAt) / 1000;
  const reviewedAt = Math.max(firstReview?.at ?? mergedAt, pr.createdAt);
  const approvedAt = Math.max(firstApproval?.at ?? mergedAt, pr.createdAt);
  const start = phase === 'waiting' ? pr.createdAt : phase === 'in_review' ? reviewedAt : approvedAt;
  const end = phase === 'waiting' ? reviewedAt : phase === 'in_review' ? approvedAt : mergedAt;
  return (end - start - (draftMs(pr, end) - draftMs(pr, start))) / 1000;
}
