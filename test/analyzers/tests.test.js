import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { audit, explain, gateTests } from '../../src/index.js';
import { at, ghRow, resultsOf, T0, valuesOf } from '../support/audit.js';
import { importHistory } from '../support/repository.js';
import { scratch } from '../support/scratch.js';
import { DELETED, POLICY, policyOf, REASON, review, SKIPPED, SUITE, WHOLE } from '../support/test-changes.js';

const DAY = 86_400;
const suite = (text, more) => ({ files: { [SUITE]: text }, ...more });
const on = (seconds, commit) => ({ date: T0 + seconds * 1000, ...commit });
const exportOf = (rows) => join(scratch({ 'prs.json': rows }), 'prs.json');
const backtest = ({ dir }, options) => audit({ repo: dir, only: 'tests', ...options });
const rowsOf = (report, table) => report.tables[`tests.${table}`].rows;

describe('a history of a merge, a squash, a rebase and a push', () => {
  const AGENT = 'Skip\n\nCo-authored-by: Claude <noreply@anthropic.com>\n';
  const repo = importHistory([
    on(0, suite(WHOLE)),
    on(100, suite(DELETED, { message: REASON })),
    on(1000, suite(DELETED, { parents: [0, 1], author: 'merger' })),
    on(2000, suite(WHOLE, { message: 'Restore (#2)' })),
    on(3000, suite(SKIPPED, { message: AGENT })),
    on(4000, suite(WHOLE, { message: 'Unskip (#3)' })),
    // The first of these deletes a test, and the second puts it back.
    on(40 * DAY, suite(DELETED)),
    on(40 * DAY + 1, suite(WHOLE)),
    on(41 * DAY, suite(WHOLE.replace('(3)', '(4)'), { message: `Change (#5)\n\n${REASON}` })),
  ]);
  const { ids } = repo;
  const pull = (number, merged, landed, head, reviews, commits = 1) =>
    ghRow(number, {
      merged,
      mergeCommit: { oid: ids[landed] },
      headRefOid: head,
      commits: { totalCount: commits },
      reviews,
    });
  const [squashed, earlier] = ['a'.repeat(40), 'b'.repeat(40)];
  const rows = [
    pull(1, 1000, 2, ids[1], [review('u2', 'APPROVED', ids[1])]),
    pull(2, 2000, 3, 'c'.repeat(40), []),
    pull(3, 4000, 5, 'd'.repeat(40), []),
    pull(4, 40 * DAY + 1, 7, 'e'.repeat(40), [], 2),
    pull(5, 41 * DAY, 8, squashed, [review('u2', 'APPROVED', earlier)]),
  ];
  const prs = exportOf(rows);

  test('with its export: the rebase is one change, and only an approval of the last head justifies', async () => {
    const report = await backtest(repo, { prs });
    expect(valuesOf(report)).toEqual({
      'tests.changes': 7,
      'tests.flagged': 3,
      'tests.justified': 1,
      'tests.unjustified': 2,
      'tests.with_reason': 2,
      'tests.reviewed': 1,
      'tests.no_pull_request': 1,
      'tests.unknown': 0,
      'tests.warned': 0,
    });
    expect(report.findings).toMatchObject([
      { code: 'test-deleted', commit: ids[2], path: SUITE, line: 4, test: 'negates', justified: true },
      { code: 'skip-added', commit: ids[4], justified: false },
      { code: 'expectation-changed', commit: ids[8], justified: false },
    ]);
    expect(rowsOf(report, 'by_month')).toEqual([
      { month: '2026-03', changes: 5, flagged: 2, justified: 1, unjustified: 1 },
      { month: '2026-04', changes: 2, flagged: 1, justified: 0, unjustified: 1 },
    ]);
    expect(rowsOf(report, 'by_author_class')).toEqual([
      { class: 'agent', changes: 1, flagged: 1, justified: 0, unjustified: 1 },
      { class: 'unattributed', changes: 6, flagged: 2, justified: 1, unjustified: 1 },
    ]);
    expect(rowsOf(report, 'by_kind').filter(({ flagged }) => flagged > 0)).toMatchObject([
      { kind: 'test-deleted', justified: 1, unjustified: 0 },
      { kind: 'skip-added', justified: 0, unjustified: 1 },
      { kind: 'expectation-changed', justified: 0, unjustified: 1 },
    ]);
    expect(rowsOf(report, 'flagged_changes').map(({ origin, pr }) => pr ?? origin)).toEqual([
      '#1',
      'none',
      '#5',
    ]);
  });

  test('without one: each first-parent commit is a change, and reviews are unknown', async () => {
    expect(valuesOf(await backtest(repo))).toMatchObject({
      'tests.changes': Number(repo.git('rev-list', '--count', '--first-parent', 'main')),
      'tests.flagged': 4,
      'tests.unjustified': 4,
      'tests.reviewed': null,
      'tests.no_pull_request': null,
    });
  });

  test('an export that lacks a field leaves unknown what that field would answer', async () => {
    const without = async (field) =>
      valuesOf(await backtest(repo, { prs: exportOf(rows.map((row) => ({ ...row, [field]: undefined }))) }));
    expect(await without('reviews')).toMatchObject({ 'tests.justified': 0, 'tests.reviewed': null });
    expect(await without('author')).toMatchObject({ 'tests.justified': 0 });
  });

  test('the merger is not taken for the author', async () => {
    const report = await backtest(repo, { human_accounts: 'merger@example.test' });
    expect(rowsOf(report, 'by_author_class').map((row) => row.class)).not.toContain('human');
  });

  test('nothing after the cutoff shows, and nothing before since is counted', async () => {
    const cutoff = at(5000);
    const then = await backtest(repo, { ref: ids[5], prs: exportOf(rows.slice(0, 3)) });
    expect(resultsOf(await backtest(repo, { prs, cutoff }))).toEqual(resultsOf(then));
    expect(valuesOf(await backtest(repo, { prs, since: cutoff }))).toMatchObject({
      'tests.changes': 2,
      'tests.flagged': 1,
    });
  });

  test('an approval given after the merge justifies nothing', async () => {
    const late = exportOf([{ ...rows[0], reviews: [review('u2', 'APPROVED', ids[1], at(1001))] }]);
    expect(valuesOf(await backtest(repo, { prs: late }))['tests.justified']).toBe(0);
  });

  test('explain lists the changes behind a count', async () => {
    const { records } = await explain({ metric: 'tests.unjustified', repo: repo.dir, prs, tests: true });
    expect(records.rows.filter(({ value }) => value === 1).map(({ change }) => change)).toEqual([
      ids[4],
      ids[8],
    ]);
  });

  test('it runs only when asked, and tells its progress', async () => {
    expect((await audit({ repo: repo.dir })).subject.not_measured.tests).toContain('--tests');
    const told = [];
    await audit({ repo: repo.dir, tests: true }, (status) => told.push(status));
    expect(told).toContain('Read the tests of 8 of 8 changes');
  });
});

test("each change is judged under its parent's policy, and an invalid one is named once", async () => {
  const repo = importHistory([
    suite(WHOLE),
    { files: { [SUITE]: SKIPPED, [POLICY]: policyOf('warn_only: [skip-added, test-deleted]') } },
    { files: { [SUITE]: DELETED, [POLICY]: policyOf('warn_only: 3') } },
    suite(WHOLE),
    suite(SKIPPED),
  ]);
  const report = await backtest(repo);
  expect(valuesOf(report)).toMatchObject({ 'tests.flagged': 2, 'tests.warned': 1 });
  expect(report.findings).toMatchObject([
    { code: 'skip-added', commit: repo.ids[1], warn_only: false },
    { code: 'test-deleted', commit: repo.ids[2], warn_only: true },
    { code: 'test-policy-invalid', commit: repo.ids[2], line: 2 },
    { code: 'skip-added', commit: repo.ids[4] },
  ]);
});

test.each(['blob:none', 'tree:0'])('a clone filtered by %s is refused, or else unknown', async (filter) => {
  const clone = importHistory([suite(WHOLE), suite(DELETED)]).clone('--bare', `--filter=${filter}`);
  await expect(backtest(clone)).rejects.toMatchObject({ code: 'missing-object', exitCode: 3 });
  const report = await backtest(clone, { skip_missing: true });
  expect(valuesOf(report)).toMatchObject({ 'tests.changes': 2, 'tests.flagged': 0, 'tests.unknown': 2 });
  expect(new Set(report.findings.map(({ code }) => code))).toEqual(new Set(['test-file-unknown']));
});

test('the backtest calls unjustified exactly the changes that the gate fails', async () => {
  const step = fc.record({
    message: fc.constantFrom('Edit', REASON, `${REASON}Reviewed-by: u2\n`),
    files: fc.record({
      [SUITE]: fc.constantFrom(WHOLE, DELETED, SKIPPED),
      [POLICY]: fc.constantFrom(policyOf('trust_reviewed_by: true'), policyOf('warn_only: [skip-added]')),
    }),
  });
  const property = fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 8 }), async (steps) => {
    const repo = importHistory([suite(WHOLE), ...steps]);
    const failed = [];
    for (const head of repo.ids.slice(1)) {
      const { outcome } = await gateTests({ repo: repo.dir, base: `${head}^`, head });
      if (outcome === 'fail') failed.push(head);
    }
    const unjustified = rowsOf(await backtest(repo), 'flagged_changes').filter(({ justified }) => !justified);
    expect(unjustified.map(({ change }) => change)).toEqual(failed);
  });
  await fc.assert(property, { numRuns: 4 });
});
