import fc from 'fast-check';
import { expect, test } from 'vitest';
import { at, auditOf, ghRow, resultsOf, valuesOf } from '../support/audit.js';

const CUTOFF = 1000;
const EVENT_TYPES = {
  close: 'ClosedEvent',
  reopen: 'ReopenedEvent',
  ready: 'ReadyForReviewEvent',
  draft: 'ConvertToDraftEvent',
};

/** A pull request's whole life: steps that are skipped where they make no sense. */
const life = fc.record({
  created: fc.nat(1400),
  author: fc.constantFrom('u1', 'u2', 'app/renovate', null),
  isDraft: fc.boolean(),
  steps: fc.array(
    fc.record({
      after: fc.integer({ min: 61, max: 400 }),
      kind: fc.constantFrom('close', 'reopen', 'merge', 'ready', 'draft', 'APPROVED', 'COMMENTED'),
      by: fc.constantFrom('u1', 'u2', 'u3'),
    }),
    { maxLength: 7 },
  ),
});

/** The row that a forge would export at `now`. */
function exportedAt(now, { created, author, isDraft, steps }, number) {
  const pr = { created, author, isDraft, merged: null, closed: null, mergedBy: null, mergeCommit: null };
  const [events, reviews] = [[], []];
  let time = created;
  for (const { after, kind, by } of steps) {
    if ((time += after) > now || pr.merged !== null) break;
    const isOpen = pr.closed === null;
    const applies = { close: isOpen, reopen: !isOpen, ready: pr.isDraft, draft: !pr.isDraft }[kind];
    if (applies) events.push({ __typename: EVENT_TYPES[kind], createdAt: at(time) });
    if (applies && (kind === 'close' || kind === 'reopen')) pr.closed = isOpen ? time : null;
    else if (applies) pr.isDraft = !pr.isDraft;
    else if (kind === 'merge' && isOpen) {
      Object.assign(pr, {
        merged: time,
        closed: time,
        mergedBy: { login: by },
        mergeCommit: { oid: 'a'.repeat(40) },
      });
    } else if (/^[A-Z]/.test(kind))
      reviews.push({ author: { login: by }, state: kind, submittedAt: at(time) });
  }
  return ghRow(number, {
    ...pr,
    updatedAt: at(Math.min(time, now)),
    reviews: { nodes: reviews },
    timelineItems: { nodes: events },
  });
}

const exportOf = (lives, now) =>
  [{ created: 0, author: 'u1', isDraft: false, steps: [] }, ...lives].flatMap((one, index) =>
    one.created <= now ? [exportedAt(now, one, index + 1)] : [],
  );

test('an export made at any later time, in any order, gives the results of one made at the cutoff', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(life, { maxLength: 12 }),
      fc.integer({ min: CUTOFF, max: 4000 }),
      fc.gen(),
      async (lives, now, draw) => {
        const then = exportOf(lives, CUTOFF);
        const rows = exportOf(lives, now);
        const later = draw(fc.shuffledSubarray, rows, { minLength: rows.length });
        const expected = await auditOf({ prs: then }, { cutoff: at(CUTOFF) });
        expect(resultsOf(await auditOf({ prs: later }, { cutoff: at(CUTOFF) }))).toEqual(resultsOf(expected));
        const inState = (state) => then.filter((row) => row.state === state).length;
        expect(valuesOf(expected)).toMatchObject({
          'prs.merged': inState('MERGED'),
          'prs.closed_unmerged': inState('CLOSED'),
          'prs.open': inState('OPEN'),
        });
      },
    ),
    { numRuns: 80 },
  );
});

test('a closing dated a moment before a later merge is that merge, so the pull request was open', async () => {
  const report = await auditOf(
    { prs: [ghRow(1, { merged: CUTOFF + 1, closed: CUTOFF })] },
    { cutoff: at(CUTOFF) },
  );
  expect(valuesOf(report)).toMatchObject({ 'prs.open': 1, 'prs.closed_unmerged': 0, 'prs.merged': 0 });
});

test('under a cutoff, an undated state is no evidence of a merge', async () => {
  const prs = [
    ghRow(1, { state: 'MERGED' }),
    ghRow(2, { state: 'MERGED', closed: 5 }),
    ghRow(3, { state: 'MERGED', closed: 2000 }),
  ];
  const report = await auditOf({ prs }, { cutoff: at(CUTOFF), only: 'prs' });
  expect(valuesOf(report)).toMatchObject({ 'prs.merged': 1, 'prs.open': 2 });
  expect(report.findings.map(({ pr }) => pr)).toEqual(['#1', '#2']);
});
