/** Wording that the headlines of several analyzers share. */
import { formatCount, formatNumber, formatShare } from '../../base/readable.js';
import type { Metric } from '../../model/results/report.js';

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
