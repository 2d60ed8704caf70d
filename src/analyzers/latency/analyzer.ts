/**
 * Measures how long pull requests stayed open. A short time shows that there was no review on the forge, but the
 * change may have been reviewed elsewhere.
 */
import { bisectLeft } from 'd3-array';
import { formatCount, formatDuration, formatNumber, formatShare } from '../../base/readable.js';
import { defineTable, type Analyzer, type Context } from '../../metrics/index.js';
import type { PullRequest } from '../../model/prs/pull-request.js';
import type { Report, Row } from '../../model/results/report.js';
import { EXPORT_CORRECTIONS } from '../common/corrections.js';
import { pullRequestRecords } from '../common/pull-requests.js';
import { mergedWithinTable } from './merged-within.js';
import { getMergeSeconds, latencyMetrics } from './metrics.js';

/** The upper bounds of the histogram's rows. The value of `--fast-merge` is added to them. */
const EDGES_SECONDS = [10, 30, 120, 600, 3600, 4 * 3600, 86_400, 7 * 86_400, 30 * 86_400];

/**
 * Counts the merged pull requests by how long they took. The first row has no lower bound, and the last no upper one.
 * There are no rows if any merge time is unknown, because the counts would be too low.
 */
function buildHistogram(prs: Iterable<PullRequest>, { settings }: Context): Row[] {
  const edges = [...new Set([...EDGES_SECONDS, settings.fast_merge])].sort((a, b) => a - b);
  const rows = [...edges, null].map((edge, index) => ({
    over_seconds: edges[index - 1] ?? null,
    up_to_seconds: edge,
    merged: 0,
  }));
  for (const pr of prs) {
    const seconds = getMergeSeconds(pr);
    if (typeof seconds === 'object' && 'unknown' in seconds) return [];
    const row = typeof seconds === 'number' ? rows[bisectLeft(edges, seconds)] : undefined;
    if (row) row.merged += 1;
  }
  return rows;
}

const getFastMergeSeconds = ({ subject }: Report): number => Number(subject.options.fast_merge);

export const latency: Analyzer = {
  title: 'Merge latency',
  titleWithSince: 'Merge latency of those opened in the window',
  addedIn: 'preview',
  corrections: { '0.2.0': EXPORT_CORRECTIONS },
  needs: ['prs'],
  caveat:
    'A fast merge shows that there was no review on the forge. The change may have been reviewed elsewhere.',
  metrics: latencyMetrics,
  tables: {
    'latency.histogram': defineTable(pullRequestRecords, {
      title: 'Time from creation to merge',
      columns: { over_seconds: 'seconds', up_to_seconds: 'seconds', merged: 'count' },
      options: ['fast_merge'],
      pooling: 'add',
      keys: ['up_to_seconds', 'over_seconds'],
      buildRows: buildHistogram,
      brief: 'chart',
      adaptView: (report) => ({
        chart: {
          kind: 'histogram',
          over: 'over_seconds',
          upTo: 'up_to_seconds',
          value: 'merged',
          marker: { at: getFastMergeSeconds(report), label: 'fast merge' },
        },
      }),
    }),
    'latency.merged_within': mergedWithinTable,
  },
  findings: {},
  headlines(report) {
    const { value: median, n = 0 } = report.metrics['latency.median'] ?? {};
    const fast = report.metrics['latency.fast']?.value;
    if (typeof median !== 'number' || typeof fast !== 'number') return [];
    const within = formatDuration(getFastMergeSeconds(report));
    const windowNote = report.subject.since === null ? '' : ' opened in the window';
    const opening = `${formatCount(n, 'pull request')}${windowNote} merged in a median of ${formatDuration(median)}`;
    return [`${opening}; ${formatNumber(fast)} of them (${formatShare(fast / n)}) within ${within}.`];
  },
};
