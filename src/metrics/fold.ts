/**
 * A fold takes records a batch at a time and feeds them to the accumulators of several measures, optionally group by
 * group. So many figures share one pass over the records, and no record has to be kept.
 */
import { groups } from 'd3-array';
import { listBatches } from '../base/lazy-list.js';
import type { AuditSettings } from '../evidence/settings.js';
import type { Cell, Metric } from '../model/results/report.js';
import {
  accumulate,
  addAccumulator,
  computeAggregate,
  getSortedValues,
  isQuantile,
  startAccumulator,
  type Accumulator,
  type SortedValues,
} from './accumulator.js';
import type { Context, RecordFunction } from './context.js';
import type { Measure } from './metric.js';
import type { FieldValue } from './records.js';

/** A figure, together with the values behind it if its accumulator kept them. */
export interface MetricWithValues {
  readonly metric: Metric;
  readonly values?: readonly number[] | SortedValues | undefined;
}

/** Turns what an accumulator collected into a figure as a report shows it, with its denominator or its reason. */
export function finishAccumulator(
  accumulator: Accumulator,
  { unit, aggregate, whenEmpty = 'no record to measure' }: Measure,
  { quantile }: Pick<AuditSettings, 'quantile'>,
): Metric {
  const { n, unknown, undecided } = accumulator;
  if (unknown !== undefined) return { value: null, unit, reason: unknown };
  const isTallyOrShare = aggregate === 'tally' || aggregate === 'share';
  // With `n: 0`, `merge` can see that no record had a value, and so that this null does not spoil the pool.
  if (n === 0 && undecided !== undefined && (isTallyOrShare || aggregate === 'sum'))
    return { value: null, unit, n, reason: undecided };
  const value = computeAggregate(accumulator, aggregate, quantile);
  const hasDenominator = isTallyOrShare || aggregate === 'mean' || isQuantile(aggregate);
  return { value, unit, ...(hasDenominator && { n }), ...(value === null && { reason: whenEmpty }) };
}

/** What the records added up to. */
export interface Fold<Item = unknown> {
  /** Lists the groups that have at least one record. */
  readonly listGroups: () => Cell[];
  /** Computes one of the fold's measures over one group. */
  readonly finish: (measure: Measure<Item>, group?: Cell) => MetricWithValues;
}

/** Measures to compute. `getGroup` returns the group of a record, or several. Without it, the group is always null. */
export interface FoldPlan<Item> {
  readonly measures: readonly Measure<Item>[];
  readonly getGroup?: RecordFunction<Item, FieldValue> | undefined;
}

/** Holds what one `getValue` returned for each record of the current batch, and what that adds up to. */
interface Question<Item> {
  readonly getValue: Measure<Item>['getValue'];
  /** The measures that ask it, in any plan. */
  readonly measures: readonly Measure<Item>[];
  readonly answers: ReturnType<Measure<Item>['getValue']>[];
  total: Accumulator;
}

/** A short loop that asks one question of many records runs much faster than asking each record every question. */
function ask<Item>(question: Question<Item>, batch: readonly Item[], context: Context): void {
  const { getValue, measures, answers } = question;
  let position = 0;
  for (const item of batch) answers[position++] = getValue(item, context);
  question.total = startAccumulator(measures);
  accumulate(question.total, answers, 0, batch.length);
}

/** `add` takes the values of a batch from the questions, which must have been asked of it first. */
function startFold<Item>(
  { measures, getGroup }: FoldPlan<Item>,
  allQuestions: readonly Question<Item>[],
  context: Context,
): Fold<Item> & { readonly add: (batch: readonly Item[]) => void } {
  // Measures with the same `getValue`, such as a tally and its share, use one accumulator between them.
  const questions = allQuestions.filter((question) =>
    measures.some(({ getValue }) => getValue === question.getValue),
  );
  const byGroup = new Map<Cell, Accumulator[]>();

  /** Adds the records of the batch from `start` up to `end`, which all have this value. */
  function addStretch(value: FieldValue = null, start: number, end: number, isWholeBatch: boolean): void {
    if (typeof value === 'object' && value !== null) {
      // A field can give the same value twice, and the record must still count only once in that group.
      for (const group of value.length > 1 ? new Set(value) : value)
        addStretch(group, start, end, isWholeBatch);
      return;
    }
    let accumulators = byGroup.get(value);
    if (!accumulators)
      byGroup.set(value, (accumulators = questions.map((each) => startAccumulator(each.measures))));
    let index = 0;
    for (const { answers, total } of questions) {
      const accumulator = accumulators[index++];
      if (accumulator && isWholeBatch) addAccumulator(accumulator, total);
      else if (accumulator) accumulate(accumulator, answers, start, end);
    }
  }

  return {
    add(batch) {
      if (!getGroup) return addStretch(null, 0, batch.length, true);
      // Neighbouring records are often in one group, and are then added together.
      const values = batch.map((item) => getGroup(item, context));
      for (let start = 0, end = 1; start < values.length; start = end++) {
        while (end < values.length && values[end] === values[start]) end++;
        addStretch(values[start], start, end, end - start === batch.length);
      }
    },
    listGroups: () => [...byGroup.keys()],
    finish(measure, group = null) {
      const index = questions.findIndex(({ getValue }) => getValue === measure.getValue);
      const accumulator = byGroup.get(group)?.[index] ?? startAccumulator([]);
      const metric = finishAccumulator(accumulator, measure, context.settings);
      return { metric, values: accumulator.values && getSortedValues(accumulator) };
    },
  };
}

/**
 * Passes the records once through several plans, and returns the result of each. A table's columns are mostly metrics
 * too, so each `getValue` is called once for a record, however many plans have it.
 */
export function foldTogether<Item, Key>(
  plans: ReadonlyMap<Key, FoldPlan<Item>>,
  items: Iterable<Item>,
  context: Context,
): Map<Key, Fold<Item>> {
  const allMeasures = [...plans.values()].flatMap(({ measures }) => measures);
  const questions = groups(allMeasures, ({ getValue }) => getValue).map(
    ([getValue, measures]): Question<Item> => ({
      getValue,
      measures,
      answers: [false],
      total: startAccumulator(measures),
    }),
  );
  const folds = new Map([...plans].map(([key, plan]) => [key, startFold(plan, questions, context)]));
  for (const batch of listBatches(items)) {
    for (const question of questions) ask(question, batch, context);
    for (const { add } of folds.values()) add(batch);
  }
  return folds;
}

/** Computes one measure over the given records. */
export function measureRecords<Item>(
  measure: Measure<Item>,
  items: Iterable<Item>,
  context: Context,
): Metric {
  const accumulator = startAccumulator([measure]);
  accumulate(
    accumulator,
    Array.from(items, (item) => measure.getValue(item, context)),
  );
  return finishAccumulator(accumulator, measure, context.settings);
}
