/**
 * An accumulator collects what each record adds to a figure, and computes the figure from that. Metrics, the cells of
 * tables and the pooled figures of `merge` are all computed this way.
 */
import type { AuditSettings } from '../evidence/settings.js';

/** The quantiles, each with the percentage of the values that lie below it. */
export const QUANTILE_PERCENTS = { p25: 25, median: 50, p75: 75, p90: 90, p95: 95 } as const;

export type Quantile = keyof typeof QUANTILE_PERCENTS;
export type Percentile = Exclude<Quantile, 'median'>;

/**
 * How the values of the records become one figure.
 *
 * - `count` is the number of records.
 * - `tally` is the number of records whose value is true, and `share` is their fraction. Both report the number of
 *   records as their denominator.
 * - `distinct` is the number of different texts among the values.
 * - `sum`, `max`, `mean` and the quantiles, such as `p95` for the 95th percentile, are taken over numeric values.
 */
export type Aggregate = 'count' | 'tally' | 'share' | 'distinct' | 'sum' | 'max' | 'mean' | Quantile;

/**
 * A record that stands for several things, as a change stands for its lines, adds `whole` of them to the denominator
 * of a tally or a share, and `part` to its numerator. Both are whole numbers.
 */
export interface Portion {
  readonly part: number;
  readonly whole: number;
  readonly undecided?: never;
  readonly unknown?: never;
}

/** What one record adds to a figure: either its value, where true counts as 1, or the reason why it has none. */
export type Contribution =
  | number
  | boolean
  | Portion
  /** The figure is not about this record, as the time to merge is not about an open pull request. */
  | { readonly leftOut: string; readonly undecided?: never; readonly unknown?: never }
  /**
   * The evidence cannot answer for this record, so it is left out. If no record has a value, a tally, a share or a
   * sum is then null rather than 0.
   */
  | { readonly undecided: string; readonly unknown?: never }
  /** The figure needs this record's value, and the evidence lacks it. The whole figure is null. */
  | { readonly unknown: string; readonly undecided?: never };

export type SortedValues = Int32Array | Float64Array;

export interface Accumulator {
  /** The number of records that had a value. */
  n: number;
  sum: number;
  /** The values themselves. They are kept only if an aggregate needs more than their number and their sum. */
  readonly values: number[] | undefined;
  /** The values of the accumulators that were added to it. Several share them, so they are not copied. */
  addedValues?: (readonly number[])[];
  sorted?: SortedValues;
  /** The different texts that were seen, for the aggregate `distinct`. */
  texts?: Set<string>;
  /** The reason given by a record that was undecided, if there was one. Likewise for `unknown`. */
  undecided?: string;
  unknown?: string;
}

export const isQuantile = (aggregate: Aggregate): aggregate is Quantile => aggregate in QUANTILE_PERCENTS;

/** The median is the same under either quantile rule, so only the other quantiles depend on `--quantile`. */
export const isPercentile = (aggregate: Aggregate): aggregate is Percentile =>
  isQuantile(aggregate) && aggregate !== 'median';

/** Starts an empty accumulator from which any of these measures can be computed. */
export function startAccumulator(measures: readonly { readonly aggregate: Aggregate }[]): Accumulator {
  const needsValues = measures.some(
    ({ aggregate }) => !['count', 'tally', 'share', 'distinct'].includes(aggregate),
  );
  // Every field is set here, so that all accumulators have one shape.
  const values = needsValues ? [] : undefined;
  return {
    n: 0,
    sum: 0,
    values,
    addedValues: undefined,
    sorted: undefined,
    texts: undefined,
    undecided: undefined,
    unknown: undefined,
  };
}

/**
 * Keeps the reason that comes first in the alphabet, so that the result does not depend on the order of the records.
 */
const pickReason = (current: string | undefined, reason: string): string =>
  current === undefined || (reason !== current && reason < current) ? reason : current;

/** Adds the contributions from `start` up to `end`. */
export function accumulate(
  accumulator: Accumulator,
  contributions: readonly (Contribution | string)[],
  start = 0,
  end = contributions.length,
): void {
  const { values } = accumulator;
  let { n, sum } = accumulator;
  for (let index = start; index < end; index++) {
    const contribution = contributions[index] ?? false;
    if (typeof contribution === 'string') {
      n += 1;
      if (index === start || contribution !== contributions[index - 1])
        (accumulator.texts ??= new Set()).add(contribution);
    } else if (typeof contribution !== 'object') {
      const value = +contribution;
      n += 1;
      sum += value;
      values?.push(value);
    } else if (contribution.unknown !== undefined) {
      accumulator.unknown = pickReason(accumulator.unknown, contribution.unknown);
    } else if (contribution.undecided !== undefined) {
      accumulator.undecided = pickReason(accumulator.undecided, contribution.undecided);
    } else if ('part' in contribution) {
      n += contribution.whole;
      sum += contribution.part;
    }
  }
  accumulator.n = n;
  accumulator.sum = sum;
}

/** Adds all that another accumulator holds. That one must be for the same measures, and take nothing more. */
export function addAccumulator(accumulator: Accumulator, other: Accumulator): void {
  const { n, sum, values, texts = [], unknown, undecided } = other;
  accumulator.n += n;
  accumulator.sum += sum;
  if (values) (accumulator.addedValues ??= []).push(values);
  for (const text of texts) (accumulator.texts ??= new Set()).add(text);
  if (unknown !== undefined) accumulator.unknown = pickReason(accumulator.unknown, unknown);
  if (undecided !== undefined) accumulator.undecided = pickReason(accumulator.undecided, undecided);
}

/** Sorts the values once, for all the figures that share the accumulator, which must take nothing more. */
export function getSortedValues(accumulator: Accumulator): SortedValues {
  if (accumulator.sorted) return accumulator.sorted;
  const lists = [accumulator.values ?? [], ...(accumulator.addedValues ?? [])];
  const count = lists.reduce((total, { length }) => total + length, 0);
  // Whole numbers, such as most times in seconds, sort nearly twice as fast.
  const areWhole = lists.every((list) => list.every((value) => value === (value | 0)));
  const all = areWhole ? new Int32Array(count) : new Float64Array(count);
  let at = 0;
  for (const list of lists) {
    all.set(list, at);
    at += list.length;
  }
  return (accumulator.sorted = all.sort());
}

/** Returns a quantile by linear interpolation. The position is kept in whole hundredths, to avoid rounding errors. */
function interpolate(sorted: SortedValues, percent: number): number | null {
  const hundredths = (sorted.length - 1) * percent;
  const below = sorted[Math.floor(hundredths / 100)];
  const above = sorted[Math.ceil(hundredths / 100)];
  if (below === undefined || above === undefined) return null;
  return (below * 100 + (above - below) * (hundredths % 100)) / 100;
}

/** The last digit of a floating-point sum depends on the order of its terms, so they are added in sorted order. */
function addUp(accumulator: Accumulator): number {
  return new Float64Array(getSortedValues(accumulator)).reduce((total, value) => total + value, 0);
}

/** Returns null for an aggregate that has no value over zero records, such as a median. */
export function computeAggregate(
  accumulator: Accumulator,
  aggregate: Aggregate,
  quantileRule: AuditSettings['quantile'],
): number | null {
  const { n, sum, texts } = accumulator;
  if (aggregate === 'count') return n;
  if (aggregate === 'tally') return sum;
  if (aggregate === 'share') return n > 0 ? sum / n : null;
  if (aggregate === 'distinct') return texts?.size ?? 0;
  if (aggregate === 'sum') return addUp(accumulator);
  if (aggregate === 'mean') return n > 0 ? addUp(accumulator) / n : null;
  if (aggregate === 'max') return getSortedValues(accumulator).at(-1) ?? null;
  const [percent, sorted] = [QUANTILE_PERCENTS[aggregate], getSortedValues(accumulator)];
  if (aggregate === 'median' || quantileRule === 'linear') return interpolate(sorted, percent);
  return sorted[Math.ceil((n * percent) / 100) - 1] ?? null;
}
