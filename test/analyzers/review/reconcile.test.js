import { expect, test } from 'vitest';
import { auditOf, ghRow, T0, valuesOf } from '../../support/audit.js';
import { importHistory } from '../../support/repository.js';

const dated = (seconds, fields) => ({ date: T0 + seconds * 1000, ...fields });
const ELSEWHERE = 'f'.repeat(40);

const { dir, ids } = importHistory([
  dated(-900),
  dated(50),
  dated(1000, { parents: [0, 1], message: 'Merge pull request #1 from u1/a\n' }),
  dated(2000, { message: 'Pushed directly\n' }),
  ...[1, 2, 3].map((step) => dated(3000, { message: `Rebased ${step}\n`, committer: 'forge' })),
  dated(4000, { message: 'Squashed (#3)\n' }),
  dated(5000, { message: 'Not exported (#77)\n' }),
  dated(9000, { message: 'After the export\n' }),
]);

const merge = (number, created, merged, oid, fields) =>
  ghRow(number, { created, merged, mergeCommit: { oid }, baseRefName: 'main', ...fields });

const exported = (rebased) => [
  merge(1, 0, 1000, ids[2]),
  merge(2, 2500, 3000, ids[6], { headRefOid: 'e'.repeat(40), ...rebased }),
  merge(3, 3500, 4000, ids[7]),
  merge(4, 5500, 6000, ELSEWHERE, { baseRefName: 'release' }),
  merge(5, 6500, 7000, ELSEWHERE),
  ghRow(6, { created: 10, closed: 20, mergeCommit: { oid: ids[3] }, baseRefName: 'main' }),
];

const reportOf = (prs, options) => auditOf({ prs }, { repo: dir, only: ['review'], ...options });
const counts = (report) =>
  ['explained', 'unexplained', 'undecided'].map((name) => valuesOf(report)[`review.commits.${name}`]);

test('merges, squashes and rebases are explained, and a direct push is not', async () => {
  const report = await reportOf(exported({ commits: { totalCount: 3 } }));
  expect(counts(report)).toEqual([5, 1, 3]);
  expect(report.metrics['review.not_in_history']).toMatchObject({ value: 2, n: 5 });
  expect(report.findings).toMatchObject([
    { code: 'merge-not-in-history', pr: '#4', cause: 'another-base' },
    { code: 'merge-not-in-history', pr: '#5', cause: 'not-found' },
    { code: 'unexplained-commit', commit: ids[3] },
  ]);
});

test('under a cutoff, a push after the last pull request is direct, whatever rows follow', async () => {
  const prs = exported({ commits: { totalCount: 3 } });
  const cutoff = new Date(T0 + 9500_000).toISOString();
  for (const rows of [prs, [...prs, merge(7, 9600, 9700, ELSEWHERE)]]) {
    expect(counts(await reportOf(rows, { cutoff }))).toEqual([5, 2, 2]);
  }
});

test('a cutoff does not stretch an export that a later commit shows to be stale', async () => {
  const prs = exported({ commits: { totalCount: 3 } }).slice(0, 3);
  const cutoff = new Date(T0 + 9500_000).toISOString();
  expect(counts(await reportOf(prs, { cutoff }))).toEqual([5, 1, 3]);
});

test('without commit counts, a rebase is undecided and never a direct push', async () => {
  const report = await reportOf(exported());
  expect(counts(report)).toEqual([3, 1, 5]);
  expect(report.tables['review.reconciliation'].rows).toContainEqual({
    origin: 'undecided',
    reason: expect.stringContaining('rebased'),
    commits: 2,
  });
});

test('a pull request from before --since still explains a commit after it', async () => {
  const since = new Date(T0 + 2800_000).toISOString();
  expect(counts(await reportOf(exported({ commits: { totalCount: 3 } }), { since }))).toEqual([4, 0, 2]);
});

test('a merge after a pinned snapshot is said to be so', async () => {
  const { findings } = await reportOf(exported(), { snapshot: ids[6] });
  expect(findings).toContainEqual(expect.objectContaining({ pr: '#3', cause: 'after-snapshot' }));
});

test.each([
  ['one author', exported(), { pr_author: 'u1' }, /--pr-author/],
  ['no merge commits', [ghRow(1, { merged: 8000 })], {}, /mergeCommit/],
  ['another history', [merge(1, 0, 8000, ELSEWHERE)], {}, /no merged pull request/],
  ['two repositories', exported().map((pr) => ({ ...pr, repository: `o/r${pr.number}` })), {}, /several/],
  ['no repository', exported(), { repo: undefined }, /repository/],
])('an export with %s accuses no commit', async (_, prs, options, reason) => {
  const { metrics, findings } = await reportOf(prs, options);
  expect(metrics['review.commits.unexplained']).toMatchObject({
    value: null,
    reason: expect.stringMatching(reason),
  });
  expect(findings.filter(({ code }) => code === 'unexplained-commit')).toEqual([]);
});

test('without merge commits, none is said to be in the history or out of it', async () => {
  expect(valuesOf(await reportOf([ghRow(1, { merged: 8000 })]))['review.not_in_history']).toBeNull();
});

test.each([
  ['its head as the merge commit', { mergeCommit: { oid: ids[1] }, headRefOid: ids[1] }, 'explained'],
  ['a test merge that is on no branch', { mergeCommit: { oid: ELSEWHERE }, headRefOid: ids[1] }, 'explained'],
  ['no head commit', { mergeCommit: { oid: ids[1] } }, 'undecided'],
  ['a closing in place of a merge', { mergedAt: null, state: 'CLOSED' }, 'undecided'],
])('a merge made outside the forge, exported with %s, is no direct push', async (_, fields, origin) => {
  const prs = [merge(1, 0, 1000, ids[2], fields), merge(2, 1500, 2000, ids[3])];
  const report = await reportOf(prs, { snapshot: ids[3] });
  expect(counts(report)).toEqual(origin === 'explained' ? [2, 0, 1] : [1, 0, 2]);
  expect(report.findings).toEqual([]);
});

test('a head that came in with another pull request is told from one that is lost', async () => {
  const prs = [merge(1, 0, 1000, ids[2]), merge(2, 0, 1000, ELSEWHERE, { headRefOid: ids[1] })];
  expect((await reportOf(prs)).findings).toMatchObject([{ pr: '#2', cause: 'only-its-head' }]);
});
