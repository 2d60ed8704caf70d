/** Declares the pull requests created in the window as a record set. Several analyzers count or extend it. */
import { formatIsoTime } from '../../base/calendar.js';
import { zipLazily, type LazyList } from '../../base/lazy-list.js';
import { memoize } from '../../base/memoize.js';
import { defineRecords, oncePerContext, type Context } from '../../metrics/index.js';
import { getCreationTime, type PullRequest } from '../../model/prs/pull-request.js';
import type { IdentityOption } from '../../options/identity.js';
import {
  createPullRequestAttributor,
  hasUnknownClass,
  type Attribution,
} from '../../rules/identity/attribution.js';
import { defineCalendarFields } from './calendar-fields.js';

// The reasons that several analyzers give for a pull request that has no value.
export const NOT_MERGED = { leftOut: 'not merged by the cutoff' };
export const NO_CLOSE_TIMES = { unknown: 'the export has no close times: add closedAt to it' };
export const LACKS_REVIEWS = { unknown: 'the export has no reviews: add reviews to it' };
export const LACKS_MERGERS = { unknown: 'the export does not say who merged: add mergedBy to it' };
export const LACKS_AUTHORS = {
  unknown: 'the export has no authors: add author to it, or give --columns author=<header>',
};
export const NONE_MERGED = 'no pull request was merged by the cutoff';

/** Without a history, attribution depends on the settings alone, so the periods of a series share what it has learnt. */
const getAttributorForSettings = oncePerContext((settings: Context<IdentityOption>['settings']) =>
  createPullRequestAttributor(settings),
);

export const getPullRequestAttributor = oncePerContext(
  ({ snapshot: { history, notes }, settings }: Context<IdentityOption>) =>
    history ? createPullRequestAttributor(settings, history, notes) : getAttributorForSettings(settings),
);

/**
 * The attribution of each pull request, in the order of `snapshot.prs`. Keeping an object for each pair of pull
 * request and attribution would cost tens of megabytes on a large export.
 */
export const getAttributions = oncePerContext((context: Context<IdentityOption>) =>
  (context.snapshot.prs ?? []).map(getPullRequestAttributor(context)),
);

/** Lists a record for each pull request, built from it and its attribution. No record is kept in memory. */
export function mapPullRequests<Item>(
  context: Context<IdentityOption>,
  toItem: (pr: PullRequest, attribution: Attribution) => Item,
): LazyList<Item> {
  return zipLazily(context.snapshot.prs ?? [], getAttributions(context), toItem);
}

/**
 * Returns whether any pull request counts as merged because a bot landed it. A label or a title can be the only sign
 * of that, and either can be changed after the cutoff, so figures about merges are then marked as exported.
 */
export const hasBotLandings = oncePerContext(({ snapshot: { prs = [] } }: Context<never>) =>
  prs.some((pr) => pr.isLandedByBot),
);

const findLastEvent = oncePerContext(({ snapshot }: Context<never>): number => {
  const prs = snapshot.listExportedPrs?.() ?? [];
  return prs.reduce((last, pr) => Math.max(last, pr.createdAt, pr.mergedAt ?? pr.closedAt ?? 0), 0);
});

/**
 * Returns the time up to which the pull requests are known: the cutoff or, if there is none, the last opening, merge or
 * closing in the export.
 */
export const getObservationEnd = (context: Context<never>): number =>
  context.snapshot.window.cutoff ?? findLastEvent(context);

/** A filter asks for the attribution of each pull request many times, and finding it means searching the body. */
const getAttributionLookup = oncePerContext((context: Context<IdentityOption>) =>
  memoize<PullRequest, Attribution>(getPullRequestAttributor(context)),
);

function findKnownAttribution(pr: PullRequest, context: Context<IdentityOption>): Attribution | undefined {
  const attribution = getAttributionLookup(context)(pr);
  return hasUnknownClass(attribution) ? undefined : attribution;
}

export const pullRequestRecords = defineRecords<PullRequest, 'pr_author'>({
  needs: ['prs'],
  options: ['pr_author'],
  dating: 'in-window',
  pooling: 'pooled',
  whyUnknown: ({ snapshot }) => snapshot.whyOutcomesAreUnknown,
  list: ({ snapshot }) => snapshot.prs ?? [],
  columns: {
    pr: ({ key }) => key,
    author: ({ author }) => author?.login ?? null,
    status: ({ status }) => status,
    created_at: (pr) => formatIsoTime(getCreationTime(pr)),
    merged_at: ({ mergedAt }) => formatIsoTime(mergedAt),
    closed_at: ({ closedAt }) => formatIsoTime(closedAt),
  },
  order: [({ createdAt }) => createdAt, ({ key }) => key],
  fields: {
    author: ({ author }) => author && author.login,
    ...defineCalendarFields<PullRequest>((pr) =>
      pr.undatedCreation === 'not-exported' ? undefined : getCreationTime(pr),
    ),
    repository: ({ repository }) => repository ?? undefined,
    base: ({ baseBranch }) => baseBranch ?? undefined,
    class: (pr, context) => findKnownAttribution(pr, context)?.class,
    agent: (pr, context) => findKnownAttribution(pr, context)?.agents,
    started_at: ({ createdAt }) => createdAt,
    is_app: ({ author }) => author?.isBot ?? false,
    status: ({ status }) => status,
  },
  fieldsAsExported: ['agent', 'class', 'base'],
  getOwnColumns: ({ columns }) => columns,
});

/** Returns whether the class of some pull request is unknown, because the export does not name its author. */
export const hasUnknownClasses = oncePerContext((context: Context<IdentityOption>) =>
  getAttributions(context).some(hasUnknownClass),
);
