import { expect, it } from 'vitest';
import { MERGED, read, readFiles, rows } from './support.js';

const inMonths = (...counts) => {
  const months = counts.flatMap((count, month) => Array(count).fill(Date.UTC(2026, month, 2)));
  return rows(months.length, (index) => ({ createdAt: months[index] }));
};
const withHole = (hours) =>
  rows(65, (index) => ({
    number: index + (index < 30 ? 1 : 500),
    createdAt: 1.8e9 + 3600 * (index + (index < 30 ? 0 : hours)),
  }));

it.each([
  ['30 rows', rows(30), 'exactly 30'],
  ['100 rows', rows(100), 'exactly 100'],
  ['1,000 rows', rows(1000), 'exactly 1000'],
  ['a short total', { totalCount: 1250, nodes: rows(1000) }, 'declares 1250 results but holds 1000'],
  ['a repeated page in place of another', [1, 2].map(() => ({ total_count: 10, items: rows(5) })), 'holds 5'],
  ['no last page', { pageInfo: { hasNextPage: true }, nodes: rows(5) }, 'another follows'],
  ['a capped month', inMonths(7, 1000, 9), '2026-02'],
  ['two months of 30', inMonths(30, 30, 9), '2026-01, 2026-02'],
  ['a hole', withHole(500), 'between #30 and #530'],
])('warns of %s', async (_, content, words) => {
  expect((await read(content)).remarks).toEqual([
    { code: 'likely-truncated', level: 'warning', path: 'prs', message: expect.stringContaining(words) },
  ]);
});

it.each([
  ['31 rows', rows(31)],
  ['a round count that is the declared total', { totalCount: 100, nodes: rows(100) }],
  ['one month of 30', inMonths(30, 12)],
  ['numbers that issues took in a day', withHole(1)],
])('does not warn of %s', async (_, content) => {
  expect((await read(content)).codes).toEqual([]);
});

it('judges pages together, whether they are named or in a folder', async () => {
  const pages = (count) => ({ 'd/1': rows(count).slice(0, 100), 'd/2': rows(count).slice(100) });
  for (const named of [['d'], ['d/1', 'd/2']]) {
    expect((await readFiles(pages(150), named)).codes).toEqual([]);
    expect((await readFiles(pages(200), named)).codes).toEqual(['likely-truncated']);
  }
});

it('warns of each repository whose export is merged only', async () => {
  const merged = (repo) => rows(3, () => ({ repo, mergedAt: MERGED }));
  const files = { a: merged('o/a'), b: merged('o/b'), c: rows(1, () => ({ repo: 'o/b', number: 9 })) };
  expect((await readFiles(files)).remarks).toMatchObject([
    { code: 'merged-only', level: 'warning', path: 'a' },
  ]);
});
