import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { explain, render } from '../../../src/index.js';
import { at, resultsOf, valuesOf } from '../../support/audit.js';
import { auditLoop, columnOf, KEPT, LOOP_FIXTURES, placesOf, REVERTED } from '../../support/loops.js';

const left = (...counts) => counts.map((remaining) => ({ ...KEPT, remaining, cost_usd: 0.1 }));
const migration = { pattern: 'migration' };

/** A positive score is kept, and a negative one is reverted. */
const scored = (...scores) => scores.map((s) => ({ score: Math.abs(s), action: s > 0 ? 'keep' : 'revert' }));
const lower = { pattern: 'eval', direction: 'lower' };

test.each([
  ['success', left(2, 0), {}, []],
  ['success', left(2, 0), { max_iterations: 2 }, []],
  ['budget', left(3, 2), { max_iterations: 2 }, []],
  ['budget', left(9, 8, 7, 6, 5, 4, 3, 2), { max_cost: 0.8 }, []],
  ['stall', [...left(2), REVERTED, ...left(2)], { patience: 2 }, []],
  ['none', left(3, 2), { max_iterations: 3 }, ['stopped-early@2']],
  ['success', left(1, 0, 0, 0), {}, ['ran-past-convergence@2']],
])('exit %s, case %#', async (exit, rows, options, findings) => {
  const report = await auditLoop(rows, { ...migration, ...options });
  expect(columnOf(report, 'exits', 'exit')).toEqual([exit]);
  expect(valuesOf(report)[`loop.exit_${exit}`]).toBe(1);
  expect(placesOf(report)).toEqual(findings);
});

test('only a plateau that held to the end is convergence', async () => {
  const report = await auditLoop(scored(10, -11, -12, -11, 8, -9, -9, -9, -9, -9), { ...lower, patience: 2 });
  expect(report.findings).toEqual([{ code: 'ran-past-convergence', iteration: 7, iterations: 3 }]);
  expect(valuesOf(report)).toMatchObject({
    'loop.iterations': 10,
    'loop.kept': 2,
    'loop.longest_plateau': 5,
    'loop.after_convergence': 3,
    'loop.best_score': 8,
  });
});

test('the what-if table weighs iterations saved against gain lost', async () => {
  const { tables } = await auditLoop(scored(20, 14, -15, -16, 13, -14, -15, -14, 12, -13), lower);
  expect(tables['loop.what_if'].rows.slice(0, 3)).toMatchObject([
    { patience: 2, stops_at: 4, iterations_saved: 6, keeps_lost: 2, gain_lost: 2, gain_lost_share: 0.25 },
    { patience: 3, stops_at: 8, iterations_saved: 2, keeps_lost: 1, gain_lost: 1, gain_lost_share: 0.125 },
    { patience: 4, stops_at: null, iterations_saved: 0, keeps_lost: 0, gain_lost: 0, gain_lost_share: 0 },
  ]);
});

test('the curve is drawn, without a far outlier that would flatten it', async () => {
  const report = await auditLoop(scored(10, -500, 8, -9), lower);
  expect(columnOf(report, 'curve', 'score')).toEqual([10, 500, 8, 9]);
  expect(columnOf(report, 'curve', 'value')).toEqual([10, null, 8, 9]);
  expect(columnOf(report, 'curve', 'standing')).toEqual([10, 10, 8, 8]);
  expect(await render(report, 'html')).toContain('Convergence: score');
});

test('what the log lacks is null, with what would answer it', async () => {
  const { metrics } = await auditLoop(scored(1, 2), { pattern: 'eval' });
  expect(metrics['loop.regressions_kept']).toMatchObject({
    value: null,
    reason: expect.stringContaining('--direction'),
  });
  const bare = await auditLoop([{ gate: 'pass' }, {}]);
  expect(valuesOf(bare)).toMatchObject({
    'loop.kept': null,
    'loop.longest_plateau': null,
    'loop.cost': null,
  });
  expect(placesOf(bare)).toEqual(['ungated-iteration@2']);
});

test('regressions and plateaus match a direct count', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.integer({ min: -9, max: 9 }).filter(Boolean), { minLength: 1, maxLength: 25 }),
      async (scores) => {
        const kept = scores.filter((score) => score > 0);
        const gaps = scores
          .map((score) => (score > 0 ? ' ' : 'x'))
          .join('')
          .split(' ');
        expect(valuesOf(await auditLoop(scored(...scores), { ...lower, tolerance: 1 }))).toMatchObject({
          'loop.kept': kept.length,
          'loop.regressions_kept': kept.filter((score, index) => score > kept[index - 1] + 1).length,
          'loop.longest_plateau': Math.max(...gaps.map(({ length }) => length)),
          'loop.best_score': kept.length > 0 ? Math.min(...kept) : null,
        });
      },
    ),
    { numRuns: 40 },
  ));

const dated = scored(10, 9, 11, -12, 5, -6).map((row, index) => ({
  iteration: index + 1,
  at: at(index * 60),
  ...row,
}));

test('neither later iterations nor the order of rows change a result', async () => {
  const cut = { ...lower, cutoff: at(180) };
  const expected = resultsOf(await auditLoop(dated.slice(0, 4), cut));
  expect(resultsOf(await auditLoop(dated, cut))).toEqual(expected);
  expect(resultsOf(await auditLoop([...dated, dated[0]].reverse(), cut))).toEqual(expected);
  expect(expected.metrics['loop.iterations']).toEqual({ value: 4, unit: 'count' });
});

test('since counts the window, but judges it against earlier iterations', async () => {
  const report = await auditLoop(dated, { ...lower, since: at(120) });
  expect(valuesOf(report)).toMatchObject({ 'loop.iterations': 4, 'loop.regressions_kept': 1 });
  expect(valuesOf(await auditLoop(dated, { ...lower, since: at(180) }))['loop.regressions_kept']).toBe(0);
});

test('a cutoff cannot cut an undated log, and the report says so', async () => {
  const { metrics, subject } = await auditLoop(scored(1, 2), { ...lower, cutoff: '2020-01-01' });
  expect(metrics['loop.iterations']).toMatchObject({ value: 2, as_exported: true });
  expect(subject.remarks).toMatchObject([{ code: 'iterations-undated', level: 'warning' }]);
});

test('explain lists the iterations behind a metric', async () => {
  const iterations = join(LOOP_FIXTURES, 'autoresearch.jsonl');
  const { records } = await explain({ metric: 'loop.regressions_kept', iterations });
  expect(records.rows.filter(({ value }) => value === 1)).toMatchObject([{ iteration: 4, score: 43 }]);
});
