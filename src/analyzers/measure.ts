/** A metric defined by what each record adds to it, so that the value and the rows that explain it cannot differ. */
import type { Metric, Row, Table } from '../model/report.js';
import type { AuditSettings } from '../options/audit.js';
import type { Aggregate, MetricSpec } from './analyzer.js';

/** A record's value (true is 1); or why it is left out; or why the whole metric cannot be known. */
export type Contribution = number | boolean | { readonly leftOut: string } | { readonly unknown: string };

export interface Measure<Item> extends MetricSpec {
  readonly of: (item: Item, settings: AuditSettings) => Contribution;
  /** The reason for null when no record counts. */
  readonly whenEmpty?: string;
}

export type Measures<Item> = Readonly<Record<string, Measure<Item>>>;

/** The position is worked out in hundredths, so that no rounding error can move it. */
function interpolated(sorted: Float64Array, percent: number): number | null {
  const hundredths = (sorted.length - 1) * percent;
  const [below, above] = [sorted[Math.floor(hundredths / 100)], sorted[Math.ceil(hundredths / 100)]];
  if (below === undefined || above === undefined) return null;
  return (below * 100 + (above - below) * (hundredths % 100)) / 100;
}

function aggregated(
  values: Float64Array,
  aggregate: Aggregate,
  rule: AuditSettings['quantile'],
): number | null {
  if (aggregate === 'count') return values.length;
  if (aggregate === 'tally') return values.reduce((sum, value) => sum + value, 0);
  if (aggregate === 'share')
    return values.length > 0 ? values.reduce((sum, v) => sum + v, 0) / values.length : null;
  // Sorted even for a sum, since the order in which fractions are added shows in the last digit.
  values.sort();
  if (aggregate === 'sum') return values.reduce((sum, value) => sum + value, 0);
  if (aggregate === 'max') return values.at(-1) ?? null;
  if (aggregate === 'median') return interpolated(values, 50);
  return rule === 'linear'
    ? interpolated(values, 95)
    : (values[Math.ceil((values.length * 95) / 100) - 1] ?? null);
}

export function measure<Item>(spec: Measure<Item>, items: readonly Item[], settings: AuditSettings): Metric {
  const { unit, aggregate } = spec;
  const flag = spec.asExported && { as_exported: spec.asExported };
  const values = new Float64Array(items.length);
  let n = 0;
  let unknown: string | undefined;
  for (const item of items) {
    const part = spec.of(item, settings);
    if (typeof part !== 'object') values[n++] = Number(part);
    else if ('unknown' in part && (unknown === undefined || part.unknown < unknown)) unknown = part.unknown;
  }
  if (unknown !== undefined) return { value: null, unit, reason: unknown, ...flag };
  const value = aggregated(values.subarray(0, n), aggregate, settings.quantile);
  const hasDenominator = aggregate !== 'count' && aggregate !== 'sum' && aggregate !== 'max';
  return {
    value,
    unit,
    ...(hasDenominator && { n }),
    ...(value === null && { reason: spec.whenEmpty ?? 'no record to measure' }),
    ...flag,
  };
}

export function measureAll<Item>(
  specs: Measures<Item>,
  items: readonly Item[],
  settings: AuditSettings,
): Record<string, Metric> {
  return Object.fromEntries(Object.entries(specs).map(([id, spec]) => [id, measure(spec, items, settings)]));
}

/** How a kind of record is named in the rows behind a metric. */
export interface Listing<Item> {
  readonly columns: readonly string[];
  readonly row: (item: Item) => Row;
  readonly sorted: (items: readonly Item[]) => readonly Item[];
}

export function rowsBehind<Item>(
  spec: Measure<Item> | undefined,
  items: readonly Item[],
  listing: Listing<Item>,
  settings: AuditSettings,
): Table {
  if (!spec) throw new Error('an analyzer was asked to explain a metric of another');
  const rows = listing.sorted(items).map((item): Row => {
    const part = spec.of(item, settings);
    const tail =
      typeof part === 'object'
        ? { counted: false, value: null, reason: 'leftOut' in part ? part.leftOut : part.unknown }
        : { counted: true, value: Number(part), reason: null };
    // Not a spread, which on Node 20 gives each row a shape of its own, and several times the memory.
    return Object.assign({}, listing.row(item), tail);
  });
  return { columns: [...listing.columns, 'counted', 'value', 'reason'], rows };
}
