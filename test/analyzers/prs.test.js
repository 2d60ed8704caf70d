import { expect, test } from 'vitest';
import { at, auditOf, ghRow, valuesOf } from '../support/audit.js';

const prs = [
  ghRow(1, { created: 0, merged: 60 }),
  ghRow(2, { created: 10, merged: 1000, author: 'u2' }),
  ghRow(3, { created: 20, merged: 1001 }),
  ghRow(4, { created: 30, closed: 530 }),
  ghRow(5, { created: 40, closed: 2000, author: null }),
  ghRow(6, { created: 1000 }),
  ghRow(7, { created: 1001, merged: 1002 }),
];

test('state is rebuilt as of an inclusive cutoff, and rates include open pull requests', async () => {
  const report = await auditOf({ prs }, { cutoff: at(1000) });
  expect(valuesOf(report)).toMatchObject({
    'prs.created': 6,
    'prs.merged': 2,
    'prs.closed_unmerged': 1,
    'prs.open': 3,
    'prs.merge_rate': 2 / 6,
    'prs.close_rate': 1 / 6,
    'latency.median': 525,
    'latency.close_median': 500,
  });
  expect(report.metrics['prs.merge_rate'].n).toBe(6);
  expect(report.metrics['prs.open'].as_exported).toBe(true);
  expect(report.tables['prs.by_author'].rows).toMatchObject([
    { author: 'u1', created: 4, merged: 1, closed_unmerged: 1, open: 2, median_seconds: 60, fast_share: 1 },
    { author: 'u2', created: 1, merged: 1, median_seconds: 990, fast_share: 0 },
    { author: null, created: 1, merged: 0, open: 1, median_seconds: null },
  ]);
});

test('since goes by creation, inclusively', async () => {
  const values = valuesOf(await auditOf({ prs }, { since: at(20), cutoff: at(1001) }));
  expect(values).toMatchObject({ 'prs.created': 5, 'prs.merged': 1 });
});

test('months are those of the zone', async () => {
  const rows = [ghRow(1, { created: -1 }), ghRow(2, { created: 0 })];
  const months = async (tz) =>
    (await auditOf({ prs: rows }, { tz })).tables['prs.by_month'].rows.map((row) => [row.month, row.created]);
  expect(await months('UTC')).toEqual([
    ['2026-02', 1],
    ['2026-03', 1],
  ]);
  expect(await months('Asia/Tokyo')).toEqual([['2026-03', 2]]);
  expect(await months('America/Los_Angeles')).toEqual([['2026-02', 2]]);
});

test('--pr-author takes any spelling of an account, and warns when nothing matches', async () => {
  const rows = [...prs, ghRow(8, { author: 'app/renovate' })];
  const created = async (pr_author) => valuesOf(await auditOf({ prs: rows }, { pr_author }))['prs.created'];
  expect([await created('U1'), await created('renovate[bot]'), await created('app/renovate')]).toEqual([
    5, 1, 1,
  ]);
  const { subject } = await auditOf({ prs: rows }, { pr_author: 'u3' });
  expect(subject.remarks.map(({ code }) => code)).toContain('no-such-author');
});

test('without close times, closed and open are unknown', async () => {
  const { metrics } = await auditOf({ prs: prs.map((row) => ({ ...row, closedAt: undefined })) });
  expect(metrics['prs.merged'].value).toBe(4);
  for (const id of ['prs.closed_unmerged', 'prs.open', 'prs.close_rate', 'latency.close_median']) {
    expect(metrics[id]).toMatchObject({ value: null, reason: expect.stringContaining('closedAt') });
  }
});

test('a defective row is a finding, and has no latency', async () => {
  const report = await auditOf({
    prs: [
      ghRow(1, { merged: 50 }),
      ghRow(2, { created: 100, merged: 99 }),
      ghRow(3, { created: 200, state: 'MERGED' }),
      ghRow(4, { created: 300, closed: 299 }),
      ghRow(5, { created: 400, state: 'CLOSED' }),
    ],
  });
  expect(report.findings.filter(({ created_at }) => created_at).map(({ code, pr }) => [code, pr])).toEqual([
    ['merged-before-created', '#2'],
    ['merged-undated', '#3'],
    ['closed-before-created', '#4'],
    ['closed-undated', '#5'],
  ]);
  expect(report.metrics['latency.median']).toMatchObject({ value: 50, n: 1 });
  expect(valuesOf(report)).toMatchObject({
    'prs.merged': 3,
    'prs.closed_unmerged': 2,
    'latency.close_median': null,
  });
});
