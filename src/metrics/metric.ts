/**
 * A metric is declared once, by saying what each record of a record set adds to it. Its value, its rows in `explain`,
 * its columns in tables, its treatment by `check`, `compare`, `merge` and `verify`, and its entry in the reference
 * all follow from that declaration.
 */
import type { Unit } from '../base/readable.js';
import type { Release } from '../base/release.js';
import type { EvidenceName } from '../evidence/kinds.js';
import type { OptionName } from '../evidence/settings.js';
import type { Report } from '../model/results/report.js';
import { isPercentile, type Aggregate, type Contribution, type Quantile } from './accumulator.js';
import type { Context, RecordFunction } from './context.js';
import type { Dating, Pooling, RecordSet } from './records.js';

/** How a set of records becomes one number. Every metric is a measure, and so is each column of a group table. */
export interface Measure<Item = unknown> {
  readonly unit: Unit;
  readonly aggregate: Aggregate;
  /** It returns a text only for the aggregate `distinct`. */
  readonly getValue: RecordFunction<Item, Contribution | string>;
  /** The reason to give when the figure is null because no record has a value. */
  readonly whenEmpty?: string;
  /** The options that `getValue` reads, in addition to those of the record set. */
  readonly options?: readonly OptionName[];
}

export const COUNT_RECORDS: Measure = { unit: 'count', aggregate: 'count', getValue: () => 1 };

/** Counts the records that pass a test. Use it for a table's column that is not also a metric. */
export function countWhere<Item>(test: (item: Item) => Contribution): Measure<Item> {
  return { unit: 'count', aggregate: 'tally', getValue: test };
}

/** What a metric declares in addition to its measure. */
interface MetricDetails<Option extends OptionName> {
  /**
   * The release that added it, if that is later than its analyzer's. `verify` then accepts older reports without it.
   */
  readonly addedIn?: Release;
  readonly label: string;
  /** How it is computed, in a sentence or two for the reader of a report. */
  readonly method: string;
  /** What the number cannot show, or when it misleads. */
  readonly limit: string;
  /**
   * Whether it depends on a field that an export can overwrite after the cutoff: always, or only with some evidence.
   */
  readonly asExported?: true | ((context: Context<Option>) => boolean);
  /** When a short summary leaves it out: always, only when it is null, or only when it is zero. */
  readonly isMinor?: true | 'at-null' | 'at-zero';
  /** Returns a reason if it must be null whatever each record says. */
  readonly whyUnknown?: (context: Context<Option>) => string | undefined;
  /** Whether the report includes it at all. By default it is included whenever its analyzer runs. */
  readonly isReported?: (context: Context<Option>) => boolean;
  /** Whether a summary draws its series, when there is one. Few metrics should, so that the summary stays short. */
  readonly isMainTrend?: true | undefined;
  /** The reason why it is in no series, if the rest of its record set is. */
  readonly notInSeries?: string;
  /**
   * For a count of some of the records: completes the words "the share of". `compare` then names a large change in
   * that share as a change of mix.
   */
  readonly mixOf?: string | undefined;
  /** Replaces the dating of its record set. */
  readonly dating?: Dating;
  /** Replaces the pooling of its record set. */
  readonly pooling?: Pooling;
  /**
   * For a metric whose meaning depends on something other than the options: returns the name of that thing, and its
   * value in the report. `compare` refuses two reports that differ in it.
   */
  readonly describeVariant?: (report: Report) => readonly [name: string, value: string] | undefined;
  /** Set it if `getValue` returns a `Portion`. `explain` then shows each record's whole beside its part. */
  readonly isWeighted?: true;
  /**
   * Set if a report may open with it. `label` must be clear outside the metric's section. The lowest ranks are shown,
   * and of the metrics that share a rank, only the first. `listCautions` gives the sentences without which the
   * figure would mislead.
   */
  readonly keyFigure?: {
    readonly rank: number;
    readonly label: string;
    readonly listCautions?: (report: Report) => string[];
    /** The count behind its trend, if that can sum to less than the whole window's. The report then says by how much. */
    readonly trendRestsOn?: { readonly id: string; readonly noun: string };
  };
  /** The name of its column in a merged report's table of repositories. Most metrics have none. */
  readonly repositoryColumn?: string;
}

export interface MetricDeclaration<Item = unknown> extends Measure<Item>, MetricDetails<OptionName> {
  readonly records: RecordSet<Item>;
}

/** Metrics by id, in the order of a report. */
export type MetricDeclarations = Readonly<Record<string, MetricDeclaration>>;

/**
 * Most metrics count records, and need no `aggregate`: they count all the records or, given `getValue`, those for
 * which it returns true. Any other metric names its aggregate and, unless it is a share or a count of
 * distinct values, its unit. Such a count may be `pooled` only if no two repositories can share a value.
 */
type Aggregation<GetValue, GetText> =
  | { readonly aggregate: 'distinct'; readonly getValue: GetText; readonly pooling: Pooling }
  | { readonly aggregate?: undefined; readonly getValue?: GetValue }
  | { readonly aggregate: 'share'; readonly getValue: GetValue }
  | {
      readonly aggregate: 'sum' | 'max' | 'mean' | Quantile;
      readonly getValue: GetValue;
      readonly unit: Unit;
    };

export function defineMetric<Item, RecordOption extends OptionName, Option extends OptionName = never>(
  records: RecordSet<Item, RecordOption>,
  declaration: MetricDetails<NoInfer<RecordOption | Option>> &
    Aggregation<
      (item: NoInfer<Item>, context: Context<NoInfer<RecordOption | Option>>) => Contribution,
      (
        item: NoInfer<Item>,
        context: Context<NoInfer<RecordOption | Option>>,
      ) => string | Exclude<Contribution, number | boolean>
    > & {
      readonly options?: readonly Option[];
      readonly whenEmpty?: string;
    },
): MetricDeclaration<Item> {
  const aggregate = declaration.aggregate ?? (declaration.getValue ? 'tally' : 'count');
  const unit = aggregate === 'share' ? 'share' : 'count';
  return { ...COUNT_RECORDS, unit, ...declaration, aggregate, records };
}

/** Defines the share that goes with a count: the same question, as a fraction of the records that have an answer. */
export function defineShare<Item>(
  tally: MetricDeclaration<Item>,
  details: Pick<MetricDeclaration, 'label' | 'method' | 'isMinor' | 'keyFigure' | 'isMainTrend'> & {
    limit?: string;
    whenEmpty: string;
  },
): MetricDeclaration<Item> {
  return {
    ...tally,
    unit: 'share',
    aggregate: 'share',
    repositoryColumn: undefined,
    keyFigure: undefined,
    isMainTrend: undefined,
    mixOf: undefined,
    ...details,
  };
}

export function listMeasureOptions({ aggregate, options = [] }: Measure): readonly OptionName[] {
  return isPercentile(aggregate) ? [...options, 'quantile'] : options;
}

/** Lists every option that can change the metric. */
export function listMetricOptions(metric: MetricDeclaration): OptionName[] {
  return [...metric.records.options, ...listMeasureOptions(metric)];
}

/** Lists every kind of evidence that can change the metric. */
export function listMetricEvidence({ records }: MetricDeclaration): EvidenceName[] {
  return [...records.needs, ...(records.alsoUses ?? [])];
}

/** A count or a sum of events grows with the length of the window. A share, a median or a state does not. */
export function growsWithWindow({ aggregate, records, dating = records.dating }: MetricDeclaration): boolean {
  return dating === 'in-window' && (aggregate === 'count' || aggregate === 'tally' || aggregate === 'sum');
}

export function isInSeries({ records, notInSeries = records.notInSeries }: MetricDeclaration): boolean {
  return notInSeries === undefined;
}
