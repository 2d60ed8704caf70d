/** Wording that the headlines of several analyzers share. */
import { sum } from 'd3-array';
import { formatCount, formatNumber, formatShare } from '../../base/readable.js';
import type { Metric, Report } from '../../model/results/report.js';
import { listSeriesPoints } from '../../model/results/series.js';

/** Describes a part of a whole, as in `3 of 1,205 commits`. */
export function describePart(part: number, whole: number, noun: string): string {
  return `${formatNumber(part)} of ${formatCount(whole, noun)}`;
}

/** Describes a count that has a denominator, as in `3 of 12 commits (25.0%)`. It is undefined if either is unknown. */
export function describeShare({ value, n }: Partial<Metric> = {}, noun: string): string | undefined {
  return typeof value === 'number' && n
    ? `${describePart(value, n, noun)} (${formatShare(value / n)})`
    : undefined;
}

/** A period counts only what was known at its end. So a trend lacks the records of a count that showed later. */
export function listLateCautions(report: Report, id: string, noun: string): string[] {
  const values = listSeriesPoints(report, id).map(({ value }) => value);
  const late = (report.metrics[id]?.value ?? 0) - sum(values);
  return values.length > 1 && late > 0
    ? [
        `The trend lacks ${formatCount(late, noun)}, because each period counts only what was known at its end.`,
      ]
    : [];
}
