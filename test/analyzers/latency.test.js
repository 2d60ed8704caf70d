import fc from 'fast-check';
import { expect, test } from 'vitest';
import { auditOf, ghRow, valuesOf } from '../support/audit.js';

const mergedIn = (latencies) => ({ prs: latencies.map((merged, index) => ghRow(index + 1, { merged })) });

test.each([
  [[40, 100], 70],
  [[40], 40],
  [[9, 10, 100], 10],
  [[0, 0, 5], 0],
])('the median of %j is %d', async (latencies, median) => {
  const { metrics } = await auditOf(mergedIn(latencies));
  expect(metrics['latency.median']).toEqual({ value: median, unit: 'seconds', n: latencies.length });
});

test('an empty sample is null with a reason, not zero', async () => {
  const { metrics } = await auditOf({ prs: [ghRow(1)] });
  for (const id of ['latency.median', 'latency.p95', 'latency.fast_share', 'latency.close_median']) {
    expect(metrics[id]).toMatchObject({
      value: null,
      n: 0,
      reason: expect.stringContaining('no pull request'),
    });
  }
  expect(metrics['latency.fast'].value).toBe(0);
});

test('nearest-rank changes the 95th percentile and leaves the median', async () => {
  const prs = mergedIn([10, 20, 30, 130]);
  // Linear: position 0.95 × 3 = 2.85, so 30 + 0.85 × 100.
  expect(valuesOf(await auditOf(prs))['latency.p95']).toBeCloseTo(115, 9);
  const ranked = valuesOf(await auditOf(prs, { quantile: 'nearest-rank' }));
  expect(ranked).toMatchObject({ 'latency.p95': 130, 'latency.median': 25 });
});

test('the fast-merge bound is inclusive, and is an edge of the histogram', async () => {
  const prs = mergedIn([45, 46, 120, 121]);
  expect((await auditOf(prs)).metrics['latency.fast_share']).toMatchObject({ value: 0.75, n: 4 });
  const { metrics, tables } = await auditOf(prs, { fast_merge: '45s' });
  expect(metrics['latency.fast'].value).toBe(1);
  expect(tables['latency.histogram'].rows.filter((row) => row.merged > 0)).toEqual([
    { over_seconds: 30, up_to_seconds: 45, merged: 1 },
    { over_seconds: 45, up_to_seconds: 120, merged: 2 },
    { over_seconds: 120, up_to_seconds: 600, merged: 1 },
  ]);
});

test('figures agree with a direct calculation', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(4_000_000), { minLength: 1, maxLength: 45 }), async (latencies) => {
      const sorted = latencies.toSorted((a, b) => a - b);
      const n = sorted.length;
      const position = 0.95 * (n - 1);
      const [below, above] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
      const report = await auditOf(mergedIn(latencies));
      const values = valuesOf(report);
      expect(values['latency.median']).toBe((sorted[(n - 1) >> 1] + sorted[n >> 1]) / 2);
      expect(values['latency.p95']).toBeCloseTo(below + (position % 1) * (above - below), 4);
      expect(values['latency.fast']).toBe(latencies.filter((seconds) => seconds <= 120).length);
      expect(report.tables['latency.histogram'].rows.reduce((sum, row) => sum + row.merged, 0)).toBe(n);
    }),
    { numRuns: 40 },
  );
});
