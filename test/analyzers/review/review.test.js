import fc from 'fast-check';
import { expect, test } from 'vitest';
import { at, auditOf, ghRow, resultsOf, valuesOf } from '../../support/audit.js';

const only = ['review'];
const PHASES = ['draft', 'waiting', 'in_review', 'approved'];

const review = (login, seconds, state = 'APPROVED') => ({
  author: login === null ? null : { login },
  state,
  submittedAt: at(seconds),
});
const event = (kind, seconds) => ({ kind, at: at(seconds) });
const numbered = (rows) =>
  rows.map(({ merger = 'u1', ...fields }, index) =>
    ghRow(index + 1, { reviews: [], events: [], mergedBy: merger && { login: merger }, ...fields }),
  );
const reportOf = (rows, options) => auditOf({ prs: numbered(rows) }, { only, ...options });
const figures = async (rows, options) =>
  Object.fromEntries(
    Object.entries(valuesOf(await reportOf(rows, options))).map(([id, v]) => [id.slice(7), v]),
  );

test.each([
  ['another person, before the merge', [review('u2', 50)], 1],
  ['another person, at the merge', [review('u2', 100)], 1],
  ['another person, after the merge', [review('u2', 101)], 0],
  ['the author, in another letter case', [review('U1', 50)], 0],
  ['an app', [review('anything[bot]', 50)], 0],
  ['an AI reviewer that gh does not mark', [review('coderabbitai', 50)], 0],
  ['a declared bot', [review('robot', 50)], 0],
  ['a comment', [review('u2', 50, 'COMMENTED')], 0],
  ['a dismissed review', [review('u2', 50, 'DISMISSED')], 0],
  ['a deleted account', [review(null, 50)], null],
  ['a list that was cut short', { totalCount: 2, nodes: [review('u2', 50, 'COMMENTED')] }, null],
])('approval by %s', async (_, reviews, approved) => {
  expect(await figures([{ merged: 100, reviews }], { bot_accounts: 'robot' })).toMatchObject({ approved });
});

test.each([
  ['no review', { merged: 1800 }, [0, 1800, 0, 0]],
  [
    'a comment and no approval',
    { merged: 1800, reviews: [review('u2', 600, 'COMMENTED')] },
    [0, 600, 1200, 0],
  ],
  [
    'a draft',
    { merged: 14_760, events: [event('ready', 14_400)], reviews: [review('u2', 14_700)] },
    [14_400, 300, 0, 60],
  ],
  [
    'a return to draft',
    {
      merged: 100,
      events: [event('draft', 20), event('ready', 50)],
      reviews: [review('u2', 30, 'CHANGES_REQUESTED'), review('u2', 90)],
    },
    [30, 20, 40, 10],
  ],
  ['no draft events', { merged: 100, events: undefined, reviews: [review('u2', 30)] }, [null, 30, 0, 70]],
])('phases with %s', async (_, row, seconds) => {
  const found = await figures([row]);
  expect(PHASES.map((phase) => found[`phase.${phase}`])).toEqual(seconds);
});

test('an open draft counts up to the cutoff, and without one has no end', async () => {
  expect(await figures([{ isDraft: true }], { cutoff: at(3600) })).toMatchObject({ draft_median: 3600 });
  expect(await figures([{ isDraft: true }])).toMatchObject({ draft_median: null });
});

test("the first review is the earliest person's, and machines are counted apart", async () => {
  const reviews = [3000, 300, 1200].map((seconds, index) => review(`r${index}`, seconds, 'COMMENTED'));
  expect(await figures([{ reviews }])).toMatchObject({ first_median: 300 });
  const mixed = [review('lint[bot]', 15), review('copilot-pull-request-reviewer', 20), review('u2', 7200)];
  const rows = [
    { merged: 8000, reviews: mixed },
    { merged: 8000, reviews: mixed.slice(0, 1) },
  ];
  expect(await figures(rows)).toMatchObject({
    first_median: 7200,
    reviewed: 1,
    bot_reviewed: 2,
    ai_reviewed: 1,
  });
});

test('a label is no review, and pull requests are counted, not approvals', async () => {
  const rows = [
    { merged: 120, labels: [{ name: 'approved' }], reviewDecision: 'APPROVED' },
    { merged: 120, merger: 'u2', reviews: [review('u2', 5), review('u3', 6)] },
    { merged: 121, merger: 'u2' },
  ];
  expect(await figures(rows)).toMatchObject({
    approved: 1,
    approved_share: 1 / 3,
    self_merged: 1,
    fast_unreviewed: 1,
  });
});

test('two deleted accounts are not the same person', async () => {
  const gone = { merged: 100, author: null, merger: null, reviews: [review(null, 5)] };
  expect(await figures([gone])).toMatchObject({ self_merged: null, approved: null, fast_unreviewed: null });
  const { metrics } = await reportOf([gone, { merged: 100 }]);
  expect(metrics['review.self_merged']).toMatchObject({ value: 1, n: 1 });
});

test.each([[{ merged: 9 }], [{}]])('without the fields, %j gives null and the remedy', async (row) => {
  const { metrics } = await auditOf({ prs: [ghRow(1, row)] }, { only });
  for (const id of ['approved', 'approved_share', 'fast_unreviewed', 'first_median', 'phase.waiting'])
    expect(metrics[`review.${id}`], id).toMatchObject({
      value: null,
      reason: expect.stringContaining('add reviews'),
    });
  expect(metrics['review.self_merged']).toMatchObject({
    value: null,
    reason: expect.stringContaining('mergedBy'),
  });
});

test('approved bot updates do not flatter the rest', async () => {
  const update = { author: 'app/dependabot', merged: 900, reviews: [review('u1', 5)] };
  const report = await reportOf([...Array(8).fill(update), { merged: 9 }, { merged: 9 }], {
    human_accounts: 'u1',
  });
  expect(report.tables['review.by_class'].rows).toMatchObject([
    { class: 'bot', merged: 8, approved: 8, self_merged: 0 },
    { class: 'human', merged: 2, approved: 0, self_merged: 2, fast_unreviewed: 2 },
  ]);
});

const second = fc.nat(100);
const anyRow = fc.record({
  author: fc.constantFrom('u1', 'u2', 'app/renovate', null),
  merged: fc.option(second),
  reviews: fc.array(
    fc.tuple(fc.constantFrom('u1', 'u2', 'x[bot]', null), second, fc.constantFrom('APPROVED', 'COMMENTED')),
    { maxLength: 4 },
  ),
  switches: fc.uniqueArray(second, { maxLength: 4 }).map((times) => times.sort((a, b) => a - b)),
});
const upTo = (cutoff, { switches, reviews, merged, author }) => ({
  author,
  merged: merged <= cutoff ? merged : null,
  reviews: reviews.filter(([, seconds]) => seconds <= cutoff).map((one) => review(...one)),
  events: switches.filter((seconds) => seconds <= cutoff).map((s, n) => event(n % 2 ? 'ready' : 'draft', s)),
});

test('each second to the merge is in the phase that a second-by-second walk gives', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(anyRow, { minLength: 1, maxLength: 5 }), async (rows) => {
      const expected = [0, 0, 0, 0];
      for (const { author, merged, reviews, switches } of rows) {
        for (let now = 0; now < merged; now++) {
          const seen = reviews.filter(([who, when]) => when <= now && who?.startsWith('u') && who !== author);
          const isDraft = switches.filter((when) => when <= now).length % 2 === 1;
          expected[isDraft ? 0 : seen.some((one) => one[2] === 'APPROVED') ? 3 : seen.length > 0 ? 2 : 1]++;
        }
      }
      const found = await figures(rows.map((row) => upTo(100, row)));
      expect(PHASES.map((phase) => found[`phase.${phase}`])).toEqual(expected);
    }),
    { numRuns: 60 },
  );
});

test('nothing after the cutoff, and no order of rows, changes a result', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(anyRow, { minLength: 1, maxLength: 5 }), second, async (rows, cutoff) => {
      const [then, later] = [cutoff, 100].map((end) => numbered(rows.map((row) => upTo(end, row))));
      const options = { only: ['review', 'identity'], cutoff: at(cutoff) };
      expect(resultsOf(await auditOf({ prs: later.toReversed() }, options))).toEqual(
        resultsOf(await auditOf({ prs: then }, options)),
      );
    }),
    { numRuns: 40 },
  );
});
