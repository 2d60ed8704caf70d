/** Declares how many pull requests were created, and what had become of them by the cutoff. */
import { defineMetric, defineShare, type Contribution } from '../../metrics/index.js';
import type { PullRequest } from '../../model/prs/pull-request.js';
import {
  hasBotLandings,
  LACKS_AUTHORS,
  NO_CLOSE_TIMES,
  pullRequestRecords,
} from '../common/pull-requests.js';

function hasStatus(status: 'closed' | 'open'): (pr: PullRequest) => Contribution {
  return (pr) => (pr.closedAt === undefined ? NO_CLOSE_TIMES : pr.status === status);
}

const STILL_OPEN = { leftOut: 'still open at the cutoff' };
const DELETED_ACCOUNT = { leftOut: "its author's account was deleted" };
const LACKS_REPOSITORIES = {
  unknown: 'the export does not name the repositories: add url to it, or give --columns repository=<header>',
};
const LACKS_LINE_COUNTS = { undecided: 'the export has no line counts for it' };

function isAccepted(pr: PullRequest): Contribution {
  if (pr.status === 'unmerged') return NO_CLOSE_TIMES;
  return pr.status === 'open' ? STILL_OPEN : pr.status === 'merged';
}

const NONE_CREATED = 'no pull request was created in the window';
const REOPENED_LOOKS_OPEN =
  'A pull request that was closed at the cutoff and reopened later looks open, unless close and reopen events or an earlier export show otherwise.';

const merged = defineMetric(pullRequestRecords, {
  label: 'Merged',
  method:
    'Of prs.created, those merged at or before the cutoff. If a queue or a bot landed the work and then closed the pull request, it counts as merged at its close time.',
  limit:
    'A pull request that is marked merged but has no merge time counts only if there is no cutoff, or if it was closed or last updated by the cutoff.',
  asExported: hasBotLandings,
  getValue: (pr) => pr.status === 'merged',
  repositoryColumn: 'merged',
});

const closedUnmerged = defineMetric(pullRequestRecords, {
  label: 'Closed unmerged',
  method: 'Of prs.created, those that were closed and not merged at the cutoff.',
  limit: REOPENED_LOOKS_OPEN,
  asExported: true,
  getValue: hasStatus('closed'),
});

/** How many were created can be known even where what became of them cannot. */
const createdRecords: typeof pullRequestRecords = {
  ...pullRequestRecords,
  whyUnknown: ({ snapshot }) => snapshot.whyPrsAreUnknown,
};

export const pullRequestMetrics = {
  'prs.created': defineMetric(createdRecords, {
    label: 'Created',
    method:
      'The distinct pull requests created at or before the cutoff. With --since, only those created at that time or later.',
    limit: 'A truncated or filtered export gives a smaller number.',
    repositoryColumn: 'created',
  }),
  'prs.merged': { ...merged, keyFigure: { rank: 8, label: 'Pull requests merged' } },
  'prs.closed_unmerged': closedUnmerged,
  'prs.open': defineMetric(pullRequestRecords, {
    label: 'Open',
    method: 'Of prs.created, those that were neither merged nor closed at the cutoff.',
    limit: REOPENED_LOOKS_OPEN,
    asExported: true,
    getValue: hasStatus('open'),
  }),
  'prs.merge_rate': defineShare(merged, {
    label: 'Merge rate',
    method: 'prs.merged divided by prs.created, which includes those that are still open.',
    limit: 'Recent pull requests have had less time to merge.',
    whenEmpty: NONE_CREATED,
  }),
  'prs.close_rate': defineShare(closedUnmerged, {
    label: 'Close rate',
    method: 'prs.closed_unmerged divided by prs.created, which includes those that are still open.',
    whenEmpty: NONE_CREATED,
  }),
  'prs.accept_rate': defineMetric(pullRequestRecords, {
    addedIn: '0.2.0',
    label: 'Accept rate',
    aggregate: 'share',
    method:
      'prs.merged divided by prs.merged plus prs.closed_unmerged. Those that are still open are left out.',
    limit: 'It looks high where unwanted pull requests are left open rather than closed.',
    asExported: true,
    getValue: isAccepted,
    whenEmpty: 'no pull request was merged or closed by the cutoff',
  }),
  'prs.repositories': defineMetric(pullRequestRecords, {
    addedIn: '0.2.0',
    label: 'Repositories',
    aggregate: 'distinct',
    method: 'The different repositories of prs.created.',
    limit:
      'A renamed repository counts twice, unless the export shows that both names are of one repository.',
    isMinor: 'at-null',
    // `merge` refuses two reports that count pull requests of the same repository.
    pooling: 'pooled',
    getValue: ({ repository }) => repository ?? LACKS_REPOSITORIES,
  }),
  'prs.authors': defineMetric(pullRequestRecords, {
    addedIn: '0.2.0',
    label: 'Authors',
    aggregate: 'distinct',
    method: 'The different accounts that opened prs.created, apps included. Deleted accounts are left out.',
    limit: 'An account is not a person. An agent that has its own account is one author, whoever asked it.',
    isMinor: 'at-null',
    pooling: { notPooled: 'an account can work in several repositories' },
    getValue: ({ author }) => author?.login ?? (author === null ? DELETED_ACCOUNT : LACKS_AUTHORS),
  }),
  'prs.size_median': defineMetric(pullRequestRecords, {
    addedIn: '0.2.0',
    label: 'Median size in lines',
    unit: 'number',
    aggregate: 'median',
    method:
      'The median of the lines added plus the lines removed, over those of prs.created that have line counts.',
    limit: 'It is the size on the day of the export. Lock files and generated files count too.',
    isMinor: 'at-null',
    asExported: true,
    getValue: ({ linesAdded, linesRemoved = 0 }) =>
      linesAdded === undefined ? LACKS_LINE_COUNTS : linesAdded + linesRemoved,
    whenEmpty: 'no pull request of the window has line counts: add additions and deletions to the export',
  }),
};
