/** Rates a test or an assertion that was removed. */
import { sum } from 'd3-array';
import type { TestFinding } from '../../model/tests/test-change.js';
import type { RiskRating } from '../../model/tests/test-risk.js';
import { simplifyName } from '../compare/renames.js';
import { listNames } from './code/tokens.js';
import type { Evidence, ReachedEdit } from './evidence.js';
import { addsFailure, describeEdited, high, low, medium, NOTHING_CHANGED } from './rate.js';
import { listTopics } from './topics.js';

/** Less than this many tokens is a dropped condition or a stubbed function, rather than a feature that was taken out. */
const MIN_FEATURE_TOKENS = 30;

/** Finds a definition that the test names, and that was deleted. One that was moved or renamed is not. */
function findRemovedSubject(
  { test }: TestFinding,
  { reachedEdits, subjects }: Evidence,
): ReachedEdit | undefined {
  const removed = reachedEdits.filter(
    ({ kind, steps, name, lost, isFileDeleted }) =>
      kind === 'removed' && steps <= (isFileDeleted ? 2 : 1) && (lost.includes(name) || name === 'default'),
  );
  const title = simplifyName(test.split(' > ').at(-1) ?? '');
  const isInTitle = ({ name }: { readonly name: string }): boolean =>
    name.length > 3 && title.includes(simplifyName(name));
  // Deleting a helper that the test happens to use does not excuse it, if what it is named for stays.
  const isNamedForOther = subjects.some((subject) => isInTitle(subject) && subject.statement);
  return removed.find(isInTitle) ?? (isNamedForOther ? undefined : removed[0]);
}

/** Finds a parameter or an option that the test passes, and that the code no longer has. */
function findRemovedOption({ reachedEdits, tokens }: Evidence): [ReachedEdit, string] | undefined {
  const passed = new Set([
    ...tokens.flatMap(({ kind, text }) => (kind === 'string' && /^[-\w.]{3,}$/.test(text) ? text : [])),
    ...listNames(
      tokens.filter(
        (_token, index) =>
          /^[,({.]$/.test(tokens[index - 1]?.text ?? '') &&
          /^[:=]$/.test(tokens[index + 1]?.text ?? '') &&
          tokens[index + 2]?.text !== '=',
      ),
    ),
  ]);
  for (const edit of reachedEdits) {
    const option = edit.vanished.find((word) => passed.has(word));
    if (option !== undefined) return [edit, option];
  }
  return undefined;
}

const countLostTokens = ({ oldTokens, newTokens }: ReachedEdit): number =>
  oldTokens.length - newTokens.length;

/** Finds a stretch of code that the test exercised, that was taken out, and whose words are those of the test's title. */
function findRemovedFeature(
  { test, before }: TestFinding,
  { reachedEdits }: Evidence,
): ReachedEdit | undefined {
  const topics = listTopics([test.split(' > ').at(-1) ?? '', before ?? '']);
  const removals = reachedEdits.filter(
    (edit) => countLostTokens(edit) > 0 && [...listTopics(edit.lost)].some((topic) => topics.has(topic)),
  );
  return sum(removals, countLostTokens) >= MIN_FEATURE_TOKENS ? removals[0] : undefined;
}

export async function rateRemoval(finding: TestFinding, evidence: Evidence): Promise<RiskRating> {
  const subject = findRemovedSubject(finding, evidence);
  if (subject) return low(`what it tested is gone too: ${describeEdited(subject)}`);
  const option = findRemovedOption(evidence);
  if (option) return low(`it used ${option[1]}, which is gone from ${describeEdited(option[0])}`);
  const feature = findRemovedFeature(finding, evidence);
  if (feature) return low(`the code that it tested was taken out of ${describeEdited(feature)}`);
  const [replacement, [cause]] = [
    evidence.getChecks().findReplacement(finding, evidence.editedNames),
    evidence.reachedEdits,
  ];
  if (replacement?.expects === 'same') return low(`the check reappears in "${replacement.test}"`);
  if (evidence.getChecks().isNowAwaited(finding))
    return low('the callback that got this error is gone, and the test now awaits, which throws it');
  const rewritten = await evidence.findRewrittenTest();
  if (rewritten !== undefined)
    return low(`"${rewritten}" asks the same of the same input, through other calls`);
  if (!cause) return high(`${NOTHING_CHANGED}, and no check replaces it`);
  return replacement && (replacement.expects === 'other' || evidence.reachedEdits.some(addsFailure))
    ? low(`"${replacement.test}" checks the same case, and ${describeEdited(cause)} changed`)
    : medium(
        `${describeEdited(cause)} changed, but what was tested is still there, and no check replaces it`,
      );
}
