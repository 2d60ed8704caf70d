/**
 * Counts the work that ended in the window, whenever it started, so that consecutive windows lose nothing and count
 * nothing twice. It cannot see older work that an export left out.
 */
import { formatCount, formatDuration, formatNumber } from '../../base/readable.js';
import { secondsBetween } from '../../base/time.js';
import { defineMetric, type Analyzer } from '../../metrics/index.js';
import type { Report } from '../../model/results/report.js';
import { hasUnknownClass } from '../../rules/identity/attribution.js';
import { getObservationEnd, LACKS_AUTHORS } from '../common/pull-requests.js';
import { getMergeSeconds } from '../latency/metrics.js';
import {
  attributedLandedRecords,
  attributedMergedRecords,
  closedRecords,
  hasAnyBotLanding,
  landedRecords,
  mergedRecords,
  openRecords,
} from './records.js';

const NEEDS_OLDER_ROWS = 'The export must also hold the pull requests that were opened before the window.';
const LOWER_BOUND = "This is a lower bound, because unmarked work may be an agent's too.";
const UNDATED_CREATION = { leftOut: 'its creation time is not known' };

const TIME_TO_MERGE = {
  unit: 'seconds',
  limit: 'Merging a backlog of old pull requests raises it, and those that are still open do not.',
  asExported: hasAnyBotLanding,
  getValue: getMergeSeconds,
  whenEmpty: 'no pull request was merged in the window',
} as const;

function writeHeadlines({ metrics }: Report): string[] {
  const [merged, median, open, commits] = ['merged', 'latency_median', 'open', 'commits'].map(
    (name) => metrics[`flow.${name}`]?.value ?? undefined,
  );
  const speed = median === undefined ? '' : `, a median of ${formatDuration(median)} after opening`;
  const backlog = open === undefined ? '' : `; ${formatNumber(open)} open at its end`;
  return [
    ...(merged === undefined
      ? []
      : [`${formatCount(merged, 'pull request')} merged in the window${speed}${backlog}.`]),
    ...(commits === undefined ? [] : [`${formatCount(commits, 'commit')} landed in the window.`]),
  ];
}

/** The other key figures about commits go by when each was committed, so they leave out an older branch that landed. */
function listLandingCautions({ metrics }: Report): string[] {
  const subtract = (landed: string, committed: string): number =>
    (metrics[landed]?.value ?? NaN) - (metrics[committed]?.value ?? NaN);
  const [older, byAgents] = [
    subtract('flow.commits', 'commits.total'),
    subtract('flow.agent_commits', 'identity.commits.agent'),
  ];
  const marked = byAgents > 0 ? `, ${formatNumber(byAgents)} with an agent's mark` : '';
  const verb = older === 1 ? 'was' : 'were';
  return older > 0
    ? [
        `${formatCount(older, 'commit')} landed in the window but ${verb} committed before it${marked}. The other figures about commits and lines leave out such commits.`,
      ]
    : [];
}

export const flow: Analyzer = {
  title: 'Flow: what ended in the window',
  addedIn: '0.2.0',
  needs: ['repository', 'prs'],
  leadsWithSince: true,
  caveat:
    'The flow figures need the older pull requests too. An export that starts at the window gives too few merges, and too short times.',
  metrics: {
    'flow.merged': defineMetric(mergedRecords, {
      keyFigure: { rank: 8, label: 'Pull requests merged' },
      label: 'Merged in the window',
      method: 'The pull requests that were merged in the window, whenever they were opened.',
      limit: NEEDS_OLDER_ROWS,
      asExported: hasAnyBotLanding,
      isMainTrend: true,
    }),
    'flow.closed_unmerged': defineMetric(closedRecords, {
      label: 'Closed unmerged in the window',
      method:
        'The pull requests that were closed unmerged in the window, whenever they were opened, and were still closed at the cutoff.',
      limit:
        'One that is reopened later can end in a second window too. Without close and reopen events, an export shows only the last ending.',
      asExported: true,
    }),
    'flow.agent_merged': defineMetric(attributedMergedRecords, {
      label: "Merged with an agent's mark",
      method: "Of flow.merged, those that bear an agent's mark from the catalogue.",
      limit: LOWER_BOUND,
      asExported: true,
      isMainTrend: true,
      mixOf: 'merges by agents',
      getValue: ({ attribution }) =>
        hasUnknownClass(attribution) ? LACKS_AUTHORS : attribution.class === 'agent',
    }),
    'flow.latency_median': defineMetric(mergedRecords, {
      keyFigure: { rank: 4, label: 'Median time to merge' },
      ...TIME_TO_MERGE,
      label: 'Median age when merged',
      aggregate: 'median',
      method: 'The median time from creation to merge, over flow.merged.',
      isMainTrend: true,
    }),
    'flow.latency_p95': defineMetric(mergedRecords, {
      ...TIME_TO_MERGE,
      label: '95th percentile of that age',
      aggregate: 'p95',
      method:
        'The 95th percentile of the time from creation to merge, over flow.merged. It is interpolated linearly, unless --quantile chooses another rule.',
    }),
    'flow.open': defineMetric(openRecords, {
      label: 'Open at the end',
      method: 'All the pull requests that were open at the cutoff, whenever they were opened.',
      limit: NEEDS_OLDER_ROWS,
      asExported: true,
      isMainTrend: true,
    }),
    'flow.open_age_median': defineMetric(openRecords, {
      label: 'Median age of those open',
      unit: 'seconds',
      aggregate: 'median',
      method:
        'The median time from creation to the cutoff, over flow.open. With no cutoff, it is the time to the last opening, merge or closing in the export.',
      whyUnknown: ({ snapshot }) =>
        snapshot.prs?.some((pr) => pr.undatedCreation === 'not-exported')
          ? 'the export has no creation times: add createdAt to it'
          : undefined,
      limit: 'Abandoned pull requests that nobody closes raise it without end.',
      asExported: true,
      getValue: (pr, context) =>
        pr.undatedCreation ? UNDATED_CREATION : secondsBetween(pr.createdAt, getObservationEnd(context)),
      whenEmpty: 'no pull request was open at the cutoff',
    }),
    'flow.commits': defineMetric(landedRecords, {
      keyFigure: { rank: 1, label: 'Commits landed', listCautions: listLandingCautions },
      label: 'Commits landed',
      method:
        'The commits of the first-parent line that were committed in the window, and all that its merges brought, whenever those were written.',
      limit:
        'Git does not record when a branch was fast-forwarded. Such commits count at their own dates, unless the export shows a later merge.',
      isMainTrend: true,
    }),
    'flow.agent_commits': defineMetric(attributedLandedRecords, {
      label: "Landed with an agent's mark",
      method: "Of flow.commits, those that bear an agent's mark from the catalogue.",
      limit: LOWER_BOUND,
      isMainTrend: true,
      getValue: ({ attribution }) => attribution.class === 'agent',
    }),
  },
  tables: {},
  findings: {},
  headlines: writeHeadlines,
};
