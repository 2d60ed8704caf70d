import fc from 'fast-check';
import { expect, it } from 'vitest';
import { expectFault } from '../files/support.js';
import { CREATED, MERGED, read, readFiles, row } from './support.js';

const LATER = '2026-07-15T00:00:00Z';

it('lets the most recently updated row win', async () => {
  const { prs } = await read([
    row(1, { updatedAt: MERGED, mergedAt: MERGED }),
    row(1, { updatedAt: CREATED }),
  ]);
  expect(prs).toMatchObject([{ mergedAt: Date.parse(MERGED) }]);
});

it.each([
  ['no order', row(1), row(1, { mergedAt: MERGED })],
  ['a tie', row(1, { updatedAt: LATER, author: 'u1' }), row(1, { updatedAt: LATER, author: 'u2' })],
  ['one undated row', row(1), row(1, { updatedAt: LATER, mergedAt: MERGED })],
  [
    'two repositories that are not named',
    row(1, { updatedAt: CREATED }),
    row(1, { updatedAt: LATER, createdAt: MERGED }),
  ],
])('refuses a conflict with %s, naming both places', async (_, a, b) => {
  await expectFault(readFiles({ a, b: `\n${JSON.stringify(b)}` }), 'conflicting-rows', {
    message: expect.stringContaining('a:1'),
    place: { path: 'b', line: 2 },
  });
});

it('gives a repository and an account the spelling of their first pull request', async () => {
  const { prs } = await read([
    row(2, { repo: 'O/R', author: 'U1', createdAt: LATER }),
    row(1, { repo: 'o/R', author: 'u1' }),
    row(1, { repo: 'o/r' }),
  ]);
  expect(prs.map((pr) => [pr.key, pr.repository, pr.author.login])).toEqual([
    ['o/r#1', 'o/R', 'u1'],
    ['o/r#2', 'o/R', 'u1'],
  ]);
});

it('counts a row with no repository once beside its twin that has one', async () => {
  const files = {
    a: [row(1), row(2, { createdAt: LATER })],
    b: [row(1, { repo: 'o/r' }), row(2, { repo: 'o/r' })],
  };
  expect((await readFiles(files)).keys).toEqual(['#2', 'o/r#1', 'o/r#2']);
});

it('keeps every row that has no key, even identical ones', async () => {
  const { keys, codes } = await read(`key,created_at,merged_at\nT-1,${CREATED},\nT-1,${CREATED},\n`);
  expect([new Set(keys).size, codes]).toEqual([2, ['no-keys']]);
});

it('gives the same pull requests however the rows are ordered and split into files', async () => {
  const version = fc
    .tuple(
      fc.option(fc.nat(4)),
      fc.constantFrom('o/a', 'O/A', 'o/b', undefined),
      fc.nat(2),
      fc.constantFrom('u1', 'U1', null),
    )
    .map(([number, repo, age, author]) =>
      row(number, { repo, author, updatedAt: 1.8e9 + age, mergedAt: age === 2 ? MERGED : null }),
    );
  const cases = fc
    .array(version)
    .chain((all) =>
      fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length }), fc.nat(all.length)),
    );
  const withoutPaths = ({ prs }) => prs.map((pr) => ({ ...pr, inputs: [] }));
  await fc.assert(
    fc.asyncProperty(cases, async ([all, shuffled, cut]) => {
      const [whole, split] = [
        await read(all),
        await readFiles({ b: shuffled.slice(0, cut), a: shuffled.slice(cut) }),
      ];
      expect(withoutPaths(split)).toEqual(withoutPaths(whole));
      expect(new Set(whole.keys).size).toBe(whole.keys.length);
      for (const { number, repo } of all.filter((one) => one.number !== null && one.repo))
        expect(whole.keys).toContain(`${repo.toLowerCase()}#${number}`);
    }),
  );
});
