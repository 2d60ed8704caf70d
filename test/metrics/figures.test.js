// Folds, groups, filters and pools generated records, and compares the result with a plain calculation.
import { max, median, quantile, sum } from 'd3-array';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { zipLazily } from '../../src/base/lazy-list.js';
import { evaluate } from '../../src/metrics/evaluate.js';
import { listContributions } from '../../src/metrics/explain.js';
import {
  defineCountTable,
  defineGroupTable,
  defineMetric,
  defineRecords,
  defineShare,
} from '../../src/metrics/index.js';
import { attachSample, poolFigure } from '../../src/metrics/pool.js';
import { indexSamples } from '../../src/model/results/merge-rows.js';

const records = defineRecords({
  needs: [],
  options: [],
  dating: 'in-window',
  pooling: 'pooled',
  list: ({ snapshot }) => snapshot.items,
  columns: { team: ({ team }) => team },
  fields: { team: ({ team }) => team, tags: ({ tags }) => tags },
});

const getAmount = ({ amount }) => amount;
const isLarge = ({ amount }) => (typeof amount === 'number' ? amount > 50 : amount);
const large = defineMetric(records, { getValue: isLarge });
const overAmounts = (aggregate, unit = 'seconds') =>
  defineMetric(records, { aggregate, unit, getValue: getAmount });
const metrics = {
  all: defineMetric(records, {}),
  large,
  large_share: defineShare(large, {}),
  cost: overAmounts('sum', 'usd'),
  max: overAmounts('max'),
  median: overAmounts('median'),
  p95: overAmounts('p95'),
};
const tables = {
  by_team: defineGroupTable(records, { key: 'team', measures: metrics, pooling: 'by-group' }),
  by_tag: defineGroupTable(records, { key: 'tags', measures: metrics, pooling: 'by-group' }),
  teams: defineCountTable(records, {
    columns: { team: 'text', items: 'count' },
    getKeyCells: ({ team }) => (team === null ? undefined : { team }),
  }),
};

const toContext = (items, rule, filter) => ({
  snapshot: { items, givenEvidence: new Set() },
  settings: { quantile: rule },
  filter,
});
const evaluateItems = (...given) => evaluate({ metrics, tables }, toContext(...given));

const amount = fc.oneof(
  { weight: 30, arbitrary: fc.integer({ min: 0, max: 10_000 }).map((cents) => cents / 100) },
  { weight: 6, arbitrary: fc.constant({ leftOut: 'not wanted' }) },
  { weight: 6, arbitrary: fc.constantFrom({ undecided: 'a doubt' }, { undecided: 'another doubt' }) },
  { weight: 1, arbitrary: fc.constantFrom({ unknown: 'a gap' }, { unknown: 'another gap' }) },
);
const item = fc.record({
  amount,
  team: fc.constantFrom('a', 'b', 'c', null),
  tags: fc.array(fc.constantFrom('x', 'y', 'z'), { maxLength: 3 }),
});
const someItems = fc.array(item, { maxLength: 25 });
const anyRule = fc.constantFrom('linear', 'nearest-rank');

const near = (value) => expect.closeTo(value, 8);

/** Each figure by its definition, with d3's own statistics. */
function calculate(items, rule) {
  const hasReason = (kind) => items.some(({ amount }) => amount[kind]);
  const values = items.flatMap(({ amount }) => (typeof amount === 'number' ? amount : []));
  const largeCount = values.filter((value) => value > 50).length;
  const nearestRank = values.toSorted((a, b) => a - b).find((_, at) => (at + 1) * 100 >= values.length * 95);
  const figures = {
    large: values.length === 0 && hasReason('undecided') ? undefined : largeCount,
    large_share: values.length > 0 ? largeCount / values.length : undefined,
    cost: values.length === 0 && hasReason('undecided') ? undefined : sum(values),
    max: max(values),
    median: median(values),
    p95: rule === 'linear' ? quantile(values, 0.95) : nearestRank,
  };
  const expected = Object.entries(figures).map(([name, value]) => [
    name,
    value === undefined || hasReason('unknown') ? null : near(value),
  ]);
  return { all: items.length, ...Object.fromEntries(expected) };
}

const getValues = (result) =>
  Object.fromEntries(Object.entries(result.metrics).map(([id, { value }]) => [id, value]));

describe('a fold', () => {
  test('gives each aggregate its defined value', () => {
    fc.assert(
      fc.property(someItems, anyRule, (items, rule) => {
        expect(getValues(evaluateItems(items, rule))).toEqual(calculate(items, rule));
      }),
    );
  });

  test.each([
    ['an array', (items) => items],
    ['an iterator', (items) => items.values()],
    [
      'a lazy list',
      (items) => zipLazily(items, items, ({ amount }, { team, tags }) => ({ amount, team, tags })),
    ],
  ])('loses no record between its batches, given %s', (_, toList) => {
    const stretch = fc.tuple(
      item.filter(({ amount }) => !amount.unknown),
      fc.constantFrom(1, 2, 100, 255, 256),
    );
    fc.assert(
      fc.property(fc.array(stretch, { maxLength: 8 }), (stretches) => {
        const items = stretches.flatMap(([each, count]) => Array(count).fill(each));
        const result = evaluate(
          { metrics, tables: { by_tag: tables.by_tag } },
          toContext(toList(items), 'linear'),
        );
        expect(getValues(result)).toEqual(calculate(items, 'linear'));
        expect(result.tables.by_tag.rows).toEqual(
          ['x', 'y', 'z']
            .filter((tag) => items.some(({ tags }) => tags.includes(tag)))
            .map((tag) => ({
              tags: tag,
              ...calculate(
                items.filter(({ tags }) => tags.includes(tag)),
                'linear',
              ),
            })),
        );
      }),
      { numRuns: 30 },
    );
  });

  test('gives exactly the same figures, reasons and samples in any order of the records', () => {
    const shuffled = someItems.chain((items) =>
      fc.tuple(fc.constant(items), fc.shuffledSubarray(items, { minLength: items.length })),
    );
    fc.assert(
      fc.property(shuffled, anyRule, (orders, rule) => {
        const [first, second] = orders
          .map((items) => evaluateItems(items, rule))
          .map((result) => [result.metrics, result.tables, result.listSamples()]);
        expect(second).toEqual(first);
      }),
    );
  });

  test('gives a denominator to a tally, a share and a quantile, and a reason to every null', () => {
    const items = [70, 10, { leftOut: 'not wanted' }].map((amount) => ({ amount, team: 'a', tags: [] }));
    expect(evaluateItems(items, 'linear').metrics).toEqual({
      all: { value: 3, unit: 'count' },
      large: { value: 1, unit: 'count', n: 2 },
      large_share: { value: 0.5, unit: 'share', n: 2 },
      cost: { value: 80, unit: 'usd' },
      max: { value: 70, unit: 'seconds' },
      median: { value: 40, unit: 'seconds', n: 2 },
      p95: { value: 67, unit: 'seconds', n: 2 },
    });
    const measureOne = (amount) => evaluateItems([{ amount, team: 'a', tags: [] }], 'linear').metrics.large;
    expect(measureOne({ undecided: 'a doubt' })).toEqual({
      value: null,
      unit: 'count',
      n: 0,
      reason: 'a doubt',
    });
    expect(measureOne({ unknown: 'a gap' })).toEqual({ value: null, unit: 'count', reason: 'a gap' });
  });

  test('lists for explain the values from which each figure follows', () => {
    fc.assert(
      fc.property(someItems, (items) => {
        const { rows } = listContributions(metrics.median, toContext(items, 'linear'));
        expect(rows.map(({ counted, value, reason }) => (counted ? value : reason))).toEqual(
          items.map(({ amount }) => (typeof amount === 'number' ? amount : Object.values(amount)[0])),
        );
      }),
    );
  });
});

describe('groups and filters', () => {
  test("a row has the figures of its group's records, and a record counts once in each of its groups", () => {
    fc.assert(
      fc.property(someItems, anyRule, (items, rule) => {
        const listRows = (key, groups) =>
          groups.flatMap((group) => {
            const members = items.filter((one) => [one[key]].flat().includes(group));
            return members.length > 0 ? { [key]: group, ...calculate(members, rule) } : [];
          });
        const result = evaluateItems(items, rule).tables;
        expect(result.by_team.rows).toEqual(listRows('team', ['a', 'b', 'c', null]));
        expect(result.by_tag.rows).toEqual(listRows('tags', ['x', 'y', 'z']));
        expect(result.teams.rows).toEqual(
          listRows('team', ['a', 'b', 'c']).map(({ team, all }) => ({ team, items: all })),
        );
      }),
    );
  });

  test('a filter gives the same as leaving the other records out of the input', () => {
    const filter = [
      { field: 'team', test: (team) => team !== 'a' },
      { field: 'tags', test: (tag) => tag === 'x' },
    ];
    fc.assert(
      fc.property(someItems, anyRule, (items, rule) => {
        const kept = items.filter(({ team, tags }) => team !== 'a' && tags.includes('x'));
        const filtered = evaluateItems(items, rule, filter);
        expect(getValues(filtered)).toEqual(calculate(kept, rule));
        expect(filtered.tables).toEqual(evaluateItems(kept, rule).tables);
      }),
    );
  });
});

describe('pooling', () => {
  const repositories = fc.array(fc.array(item, { maxLength: 8 }), { minLength: 1, maxLength: 4 });

  /** A maximum has no denominator, so one over no records cannot be told from an unknown one, and is not pooled. */
  function expectPooled(name, figures, items, rule) {
    const { value } = poolFigure(metrics[name], figures, { quantile: rule });
    const hasEmptyMax = name === 'max' && figures.some(({ metric }) => metric.value === null);
    expect(value, name).toEqual(hasEmptyMax ? null : calculate(items, rule)[name]);
  }

  test('gives a metric the value that it has over all the records', () => {
    fc.assert(
      fc.property(repositories, anyRule, (parts, rule) => {
        const results = parts.map((items) => evaluateItems(items, rule));
        for (const name of Object.keys(metrics)) {
          const figures = results.map((result) =>
            attachSample(result.metrics[name], indexSamples(result.listSamples())(null, {}, name)),
          );
          expectPooled(name, figures, parts.flat(), rule);
        }
      }),
    );
  });

  test("gives a table's cell the value that it has over all the group's records", () => {
    fc.assert(
      fc.property(repositories, anyRule, (parts, rule) => {
        const results = parts.map((items) => evaluateItems(items, rule));
        for (const team of new Set(parts.flat().map((one) => one.team))) {
          const members = parts.flat().filter((one) => one.team === team);
          for (const [name, { unit }] of Object.entries(metrics)) {
            const figures = results.flatMap((result) => {
              const row = result.tables.by_team.rows.find((one) => one.team === team);
              const sample = indexSamples(result.listSamples())('by_team', { team }, name);
              return row ? attachSample({ value: row[name], unit }, sample) : [];
            });
            expectPooled(name, figures, members, rule);
          }
        }
      }),
      { numRuns: 300 },
    );
  });

  test('gives null where the values or the denominator were not kept', () => {
    for (const name of ['median', 'cost', 'large_share']) {
      const figures = [{ metric: { value: 0.5, unit: metrics[name].unit } }];
      expect(poolFigure(metrics[name], figures, { quantile: 'linear' }).value, name).toBeNull();
    }
  });
});
