/** The rows behind those of a report's metrics that cannot be pooled from their values. */
import { measure } from '../../analyzers/measure.js';
import { monthOf } from '../../model/calendar.js';
import { firstParentLine } from '../../model/commit.js';
import type { MergeRows, SampleRow } from '../../model/merge-rows.js';
import { groupedBy } from '../../model/order.js';
import type { Metric, Report } from '../../model/report.js';
import type { Snapshot } from '../../model/snapshot.js';
import { parseTime } from '../../model/time-text.js';
import type { AuditSettings } from '../../options/audit.js';
import { knownMetrics, recordsOn, type KnownMetric } from '../metrics.js';

/** Counts add up exactly. A quantile does not, and a sum of fractions shows its order in the last digit. */
export function needsRows({ spec: { aggregate, unit } }: KnownMetric): boolean {
  return aggregate === 'median' || aggregate === 'p95' || (aggregate === 'sum' && unit === 'usd');
}

export function sampledMetrics({ metrics }: Report): KnownMetric[] {
  return knownMetrics().filter((known) => needsRows(known) && typeof metrics[known.id]?.value === 'number');
}

/** By the analyzers' own arithmetic. */
export function aggregateOf(
  { spec }: KnownMetric,
  rows: readonly SampleRow[],
  settings: AuditSettings,
): Metric {
  return measure({ ...spec, of: ({ value }: SampleRow) => value }, rows, settings);
}

function samplesOf(metric: KnownMetric, snapshot: Snapshot, settings: AuditSettings): SampleRow[] {
  const { columns, rows } = recordsOn(metric, snapshot, settings);
  const { tz } = snapshot.window;
  return rows
    .filter(({ counted }) => counted)
    .map((row) => {
      const createdAt = parseTime(row.created_at, { tz, dateOrder: undefined });
      return {
        metric: metric.id,
        record: String(row[columns[0] ?? '']),
        author: typeof row.author === 'string' ? row.author : null,
        month: typeof createdAt === 'number' ? monthOf(createdAt, tz) : null,
        value: Number(row.value),
      };
    });
}

export function mergeRowsOf(report: Report, snapshot: Snapshot, settings: AuditSettings): MergeRows {
  return {
    report: report.digest,
    firstParents: snapshot.history ? firstParentLine(snapshot.history).map(({ id }) => id) : [],
    rows: sampledMetrics(report).flatMap((metric) => samplesOf(metric, snapshot, settings)),
  };
}

/** Why the rows cannot be those of the report, if they cannot. */
export function whyNotItsRows(report: Report, given: MergeRows, settings: AuditSettings): string | undefined {
  if (given.report !== report.digest) return 'they were written by another audit';
  const byMetric = new Map(groupedBy(given.rows, ({ metric }) => metric));
  for (const metric of sampledMetrics(report)) {
    const [held, again] = [
      report.metrics[metric.id],
      aggregateOf(metric, byMetric.get(metric.id) ?? [], settings),
    ];
    if (again.value !== held?.value) return `they give ${again.value} for ${metric.id}, not ${held?.value}`;
    if (again.n !== held.n) return `they hold ${again.n} records of ${metric.id}, not ${held.n}`;
  }
  return undefined;
}
