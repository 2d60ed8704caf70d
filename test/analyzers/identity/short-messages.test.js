/** An audit shortens messages as it reads them. The rules must find in what is kept all that they find in the whole. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createMessageShortener } from '../../../src/analyzers/common/short-messages.js';
import { createCommitPacker } from '../../../src/model/git/packed-commit.js';
import { createCommitAttributor } from '../../../src/rules/identity/attribution.js';
import {
  getLandedRequest,
  listTitles,
  readRevertMessage,
} from '../../../src/rules/reverts/revert-messages.js';

const ID = 'a'.repeat(40);
const PROSE = [
  '',
  'Parse dates',
  'Parse dates (#7)',
  'Café für alle',
  "Merge branch 'topic'",
  'Model: gpt-5',
];
const SPECIAL = [
  "Merge branch 'codex/parse-dates'",
  'Merge pull request #7 from someone/claude/parse-dates',
  'See merge request group/name!7',
  'Revert "Parse dates"',
  'Reapply "Parse dates"',
  `This reverts commit ${ID}.`,
  'aider: Parse dates',
  'Co-authored-by: Claude Opus 4.5 <noreply@anthropic.com>',
  'Co-authored-by: Ann <ann@example.test>',
  'Amp-Thread-ID: T-1',
];
const line = fc.oneof({ arbitrary: fc.constantFrom(...PROSE), weight: 3 }, fc.constantFrom(...SPECIAL));
const person = fc.oneof(
  { arbitrary: fc.constant(['Ann', 'ann@example.test']), weight: 5 },
  fc.constantFrom(['Claude', 'noreply@anthropic.com'], ['Ann (aider)', 'ann@example.test']),
);
const commits = fc
  .tuple(fc.array(line, { maxLength: 4 }), person, person, fc.constantFrom([], [ID], [ID, ID]))
  .map(([lines, [authorName, authorEmail], [committerName, committerEmail], parents]) => ({
    id: ID,
    tree: ID,
    parents,
    message: lines.join('\n'),
    authoredAt: 0,
    committedAt: 0,
    authorName,
    authorEmail,
    committerName,
    committerEmail,
  }));

test('a shortened commit has the attribution, the reverts and the titles of the whole one', () => {
  const pack = createCommitPacker(createMessageShortener({}));
  const rules = [createCommitAttributor({}), readRevertMessage, listTitles, getLandedRequest];
  const seen = new Set();
  const property = fc.property(commits, (commit) => {
    const packed = pack(commit, commit.id, commit.parents);
    seen.add(packed.isPlain);
    expect(rules.map((rule) => rule(packed))).toEqual(rules.map((rule) => rule(commit)));
  });
  fc.assert(property, { numRuns: 1500 });
  expect(seen).toEqual(new Set([true, false]));
});
