/**
 * Computes the series of `--every`: each metric of a report again, for each period of its window. A period is cut from
 * the evidence and analyzed as an audit of it alone would be, so nothing later can reach its figures.
 */
import { mapValues } from '../base/objects.js';
import { groupedBy } from '../base/order.js';
import { listFirstNames } from '../base/readable.js';
import type { PeriodWindow } from '../base/time.js';
import type { AuditSettings } from '../evidence/settings.js';
import type { Records, Snapshot } from '../evidence/snapshot.js';
import { createWindowCutter, listPeriodWindows } from '../evidence/windows.js';
import { createContext } from '../metrics/context.js';
import { evaluateMetrics } from '../metrics/evaluate.js';
import type { MetricWithValues } from '../metrics/fold.js';
import { isInSeries } from '../metrics/metric.js';
import { needsValues, takeSample } from '../metrics/pool.js';
import type { GroupSamples } from '../model/results/merge-rows.js';
import type { Remark, Results, Table } from '../model/results/report.js';
import { SERIES_COLUMNS, SERIES_TABLE, toSeriesRow } from '../model/results/series.js';
import { listMetrics, type KnownMetric } from './registry.js';

export interface Series {
  readonly table: Table;
  readonly remarks: readonly Remark[];
  /** Lists the values behind each median of each period, which `merge` needs. */
  readonly listSamples: () => GroupSamples[];
}

interface PeriodFigures {
  readonly period: PeriodWindow;
  readonly figures: Readonly<Record<string, MetricWithValues>>;
}

const LATE_COMMITS: Remark = {
  code: 'dates-out-of-order',
  level: 'warning',
  message:
    'A commit is dated later than one that follows it on the branch, so it is counted in more than one period.',
};

/** A period's snapshot is chosen by its date, and all that it reaches is counted, whatever the dates of those. */
const hasLateCommit = ({ commits = [], window: { cutoff } }: Snapshot): boolean =>
  commits.some(({ committedAt }) => committedAt !== null && committedAt > (cutoff ?? Infinity));

/** Turns the reasons why the commits of some periods are missing or in doubt into one warning for each code. */
function summarizeGaps(gaps: readonly (Remark & { period: string })[]): Remark[] {
  return groupedBy(gaps, ({ code }) => code).map(([code, group]) => ({
    code,
    level: 'warning',
    message: `In the series, for ${listFirstNames(group.map(({ period }) => period))}: ${group[0]?.message}`,
  }));
}

function listPeriodSamples(
  { period, figures }: PeriodFigures,
  metrics: readonly KnownMetric[],
): GroupSamples[] {
  const samples = metrics.flatMap((metric) => {
    const figure = figures[metric.id];
    const sample = figure && takeSample(metric, figure);
    return typeof sample === 'object' ? [[metric.id, sample] as const] : [];
  });
  const group = { period: period.name };
  return samples.length > 0 ? [{ table: SERIES_TABLE, group, samples: Object.fromEntries(samples) }] : [];
}

/** `whole` and `reported` are the snapshot and the metrics of the whole window. It is undefined without `--every`. */
export function computeSeries(
  records: Records,
  whole: Snapshot,
  reported: Results['metrics'],
  settings: AuditSettings,
): Series | undefined {
  if (settings.every === undefined) return undefined;
  const hasEvidence = (metric: KnownMetric): boolean =>
    metric.records.needs.every((name) => whole.givenEvidence.has(name));
  const metrics = listMetrics().filter(
    (each) => each.id in reported && isInSeries(each) && hasEvidence(each),
  );
  const byId = Object.fromEntries(metrics.map((metric) => [metric.id, metric]));
  const sampled = new Set(metrics.filter(needsValues).map(({ id }) => id));
  const cutWindow = createWindowCutter(records, whole.window);
  const gaps: (Remark & { period: string })[] = [];

  const periods = listPeriodWindows(whole, settings.every).map((period): PeriodFigures => {
    const remarks: Remark[] = [];
    const snapshot = cutWindow(period, (remark) => remarks.push(remark));
    const gap = remarks.find(
      ({ code }) => code === 'earlier-snapshot-unknown' || code === 'window-after-snapshot',
    );
    if (gap && !whole.whyHistoryIsStale) gaps.push({ ...gap, period: period.name });
    if (hasLateCommit(snapshot)) gaps.push({ ...LATE_COMMITS, period: period.name });
    const figures = evaluateMetrics(byId, createContext(snapshot, settings));
    return {
      period,
      figures: mapValues(figures, (each, id) => (sampled.has(id) ? each : { metric: each.metric })),
    };
  });
  const rows = periods.flatMap(({ period, figures }) =>
    Object.entries(figures).map(([id, { metric }]) => toSeriesRow(period.name, id, metric, period.isPartial)),
  );
  const message = 'The series is empty, because the evidence has no dated figure in the window.';
  return {
    table: { columns: SERIES_COLUMNS, rows },
    remarks: rows.length > 0 ? summarizeGaps(gaps) : [{ code: 'empty-series', level: 'warning', message }],
    listSamples: () => periods.flatMap((period) => listPeriodSamples(period, metrics)),
  };
}
