/**
 * Pools one figure over several repositories, for `merge`. Counts can be added, but a median or a share cannot. So an
 * audit stores a sample beside such a figure, from which `merge` fills one accumulator for all the repositories.
 */
import type { AuditSettings } from '../evidence/settings.js';
import type { SampleValues } from '../model/results/merge-rows.js';
import type { Metric } from '../model/results/report.js';
import { accumulate, isQuantile, startAccumulator } from './accumulator.js';
import { finishAccumulator, type MetricWithValues } from './fold.js';
import type { Measure } from './metric.js';

/**
 * Whether pooling needs every value behind the figure. A quantile does. So do a mean and a cost, because the last digit of a
 * floating-point sum depends on the order of its terms.
 */
export function needsValues({ aggregate, unit }: Measure): boolean {
  return isQuantile(aggregate) || aggregate === 'mean' || (aggregate === 'sum' && unit === 'usd');
}

/**
 * Returns what pooling needs beyond a figure's value: the sorted values behind it, or the number of its records. That
 * number is the denominator of a share, and when it is zero it tells an empty figure from an unknown one.
 */
export function takeSample(
  measure: Measure,
  { metric, values = [] }: MetricWithValues,
): SampleValues | undefined {
  if (metric.value === null || metric.n === 0) return metric.n;
  if (needsValues(measure)) return Array.from(new Float64Array(values).sort());
  return measure.aggregate === 'share' ? metric.n : undefined;
}

/** The reverse of `takeSample`: puts a stored figure back together with its stored sample. */
export function attachSample(metric: Metric, sample: SampleValues | undefined): MetricWithValues {
  if (sample === undefined) return { metric };
  return typeof sample === 'number'
    ? { metric: { ...metric, n: sample } }
    : { metric: { ...metric, n: sample.length }, values: sample };
}

/** A figure that is null because it has no records can be skipped in a pool. Any other null makes the pool unknown. */
export const isUnknownFigure = ({ value, n }: Metric): boolean => value === null && n !== 0;

/** Returns the figure that a single audit of all the repositories would give, or null if that cannot be known. */
export function poolFigure(
  measure: Measure,
  figures: readonly MetricWithValues[],
  settings: Pick<AuditSettings, 'quantile'>,
): Metric {
  const metrics = figures.map(({ metric }) => metric);
  const hasNoRecords = metrics.every(({ n }) => n === 0);
  const nullFigure = metrics.find(hasNoRecords ? ({ value }) => value === null : isUnknownFigure);
  if (nullFigure) return nullFigure;

  // A count of distinct values is pooled only where no two repositories share a value, so the counts are added.
  const aggregate = measure.aggregate === 'distinct' ? 'count' : measure.aggregate;
  const total = startAccumulator([measure]);
  for (const { metric, values } of figures) {
    const { value, n } = metric;
    if (value === null) continue;
    if (needsValues(measure))
      accumulate(total, values ? [...values] : [{ unknown: 'the values behind it were not kept' }]);
    else if (aggregate === 'count') total.n += value;
    else if (aggregate === 'sum' || aggregate === 'max') accumulate(total, [value]);
    else if (aggregate === 'share' && n === undefined)
      accumulate(total, [{ unknown: 'its denominator was not kept' }]);
    else {
      total.n += n ?? 0;
      // A share is a whole number of records divided by `n`, so rounding recovers that number exactly.
      total.sum += aggregate === 'share' ? Math.round(value * (n ?? 0)) : value;
    }
  }
  return finishAccumulator(total, { ...measure, aggregate }, settings);
}
