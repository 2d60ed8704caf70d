/** A metric defined by what each record adds to it, so that the value and the rows that explain it cannot differ. */
import type { Metric, Row, Table } from '../model/report.js';
import type { AuditSettings } from '../options/audit.js';
import { aggregated } from './aggregate.js';
import type { MetricSpec } from './analyzer.js';

/** A record's value (true is 1); or why it is left out; or why the whole metric cannot be known. */
export type Contribution = number | boolean | { readonly leftOut: string } | { readonly unknown: string };

export interface Measure<Item> extends MetricSpec {
  readonly of: (item: Item, settings: AuditSettings) => Contribution;
  /** The reason for null when no record counts. */
  readonly whenEmpty?: string;
}

export type Measures<Item> = Readonly<Record<string, Measure<Item>>>;

/** A list that measurements take turns with. A new one for each would cost a large export tens of megabytes. */
const spare: Float64Array[] = [];

export function measure<Item>(spec: Measure<Item>, items: readonly Item[], settings: AuditSettings): Metric {
  const { unit, aggregate } = spec;
  const flag = spec.asExported && { as_exported: spec.asExported };
  const held = spare.pop();
  const values = held && held.length >= items.length ? held : new Float64Array(items.length);
  let n = 0;
  let unknown: string | undefined;
  for (const item of items) {
    const part = spec.of(item, settings);
    if (typeof part !== 'object') values[n++] = Number(part);
    else if ('unknown' in part && (unknown === undefined || part.unknown < unknown)) unknown = part.unknown;
  }
  spare.push(values);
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

const LEFT_OUT = Infinity;
const UNKNOWN = -Infinity;

/** For each spec, the value that `measure` gives for each group of indexes. A spec asks each item only once. */
export function measureGroups<Item>(
  specs: readonly Measure<Item>[],
  items: readonly Item[],
  groups: readonly Uint32Array[],
  settings: AuditSettings,
): (number | null)[][] {
  const [parts, values] = [new Float64Array(items.length), new Float64Array(items.length)];
  const valueOf = (indexes: Uint32Array, spec: Measure<Item>): number | null => {
    let n = 0;
    for (const index of indexes) {
      const part = parts[index] ?? UNKNOWN;
      if (part === UNKNOWN) return null;
      if (part !== LEFT_OUT) values[n++] = part;
    }
    return aggregated(values.subarray(0, n), spec.aggregate, settings.quantile);
  };
  return specs.map((spec) => {
    items.forEach((item, index) => {
      const part = spec.of(item, settings);
      parts[index] = typeof part !== 'object' ? Number(part) : 'unknown' in part ? UNKNOWN : LEFT_OUT;
    });
    return groups.map((indexes) => valueOf(indexes, spec));
  });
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
