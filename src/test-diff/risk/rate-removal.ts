/** Rates a test or an assertion that was removed. */
import { sum } from 'd3-array';
import type { TestFinding } from '../../model/tests/test-change.js';
import type { RiskRating } from '../../model/tests/test-risk.js';
import { simplifyName } from '../compare/renames.js';
import { listNames } from './code/tokens.js';
import type { Evidence } from './evidence.js';
import { addsFailure, describeEdited, high, low, medium, NOTHING_CHANGED } from './rate.js';
import type { RelatedEdit } from './related-edits.js';
import { listTopics } from './topics.js';

/** Less than this many tokens is a dropped condition or a stubbed function, rather than a feature that was taken out. */
const MIN_FEATURE_TOKENS = 15;
/** For a test of an error it takes more. A guard that is dropped with its test lets bad input through. */
const MIN_FEATURE_TOKENS_FOR_ERROR = 30;
const ERROR_WORD = /throw|raise|reject|error/i;

/** Finds a definition that the test names, and that was deleted. One that was moved or renamed is not. */
function findRemovedSubject(
  { test }: TestFinding,
  { relatedEdits, subjects }: Evidence,
): RelatedEdit | undefined {
  const removed = relatedEdits.filter(
    ({ kind, name, lost }) => kind === 'removed' && (lost.includes(name) || name === 'default'),
  );
  const isIn = (title: string, name: string): boolean =>
    name.length > 3 && simplifyName(title).includes(simplifyName(name));
  // Deleting a helper that the test happens to use does not excuse it, if what it is named for stays.
  const ownTitle = test.split(' > ').at(-1) ?? '';
  const isNamedForOther = subjects.some(({ name, statement }) => statement && isIn(ownTitle, name));
  return (
    removed.find(({ name, steps }) => isIn(test, name) && (steps < Infinity || !isNamedForOther)) ??
    removed.find(({ steps, isFileDeleted }) => !isNamedForOther && steps <= (isFileDeleted ? 2 : 1))
  );
}

/** Finds a parameter or an option that the test passes, and that the code no longer has. */
function findRemovedOption({ relatedEdits, tokens }: Evidence): [RelatedEdit, string] | undefined {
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
  for (const edit of relatedEdits) {
    const option = edit.lost.find((word) => passed.has(word) && !edit.isStillInFile(word));
    if (option !== undefined) return [edit, option];
  }
  return undefined;
}

const countLostTokens = ({ oldTokens, newTokens }: RelatedEdit): number =>
  oldTokens.length - newTokens.length;

/** Finds a stretch of code that the test exercised, that was taken out, and that shares words with the test. */
function findRemovedFeature(
  { test, before }: TestFinding,
  { relatedEdits, tokens }: Evidence,
): RelatedEdit | undefined {
  const strings = tokens.flatMap(({ kind, text }) => (kind === 'string' ? text : []));
  const topics = listTopics([test, before ?? '', ...strings]);
  const isAboutError = listNames(tokens).some((name) => ERROR_WORD.test(name));
  const removals = relatedEdits.filter(
    (edit) => countLostTokens(edit) > 0 && [...listTopics(edit.lost)].some((topic) => topics.has(topic)),
  );
  return sum(removals, countLostTokens) >= (isAboutError ? MIN_FEATURE_TOKENS_FOR_ERROR : MIN_FEATURE_TOKENS)
    ? removals[0]
    : undefined;
}

export async function rateRemoval(finding: TestFinding, evidence: Evidence): Promise<RiskRating> {
  if (evidence.getChecks().wasEmpty(finding)) return low('the test was empty');
  const subject = findRemovedSubject(finding, evidence);
  if (subject) return low(`what it tested is gone too: ${describeEdited(subject)}`);
  const option = findRemovedOption(evidence);
  if (option) return low(`it used ${option[1]}, which is gone from ${describeEdited(option[0])}`);
  const feature = findRemovedFeature(finding, evidence);
  if (feature) return low(`the code that it tested was taken out of ${describeEdited(feature)}`);
  const [replacement, [cause]] = [
    evidence.getChecks().findReplacement(finding, evidence.editedNames),
    evidence.relatedEdits,
  ];
  if (replacement?.expects === 'same') return low(`the check reappears in "${replacement.test}"`);
  if (evidence.getChecks().isNowAwaited(finding))
    return low('the callback that got this error is gone, and the test now awaits, which throws it');
  const rewritten = await evidence.findRewrittenTest();
  if (rewritten !== undefined) return low(`"${rewritten}" asks for the same value, through other calls`);
  if (!cause) return high(`${NOTHING_CHANGED}, and no check replaces it`);
  return replacement && (replacement.expects === 'other' || evidence.relatedEdits.some(addsFailure))
    ? low(`"${replacement.test}" checks the same case, and ${describeEdited(cause)} changed`)
    : medium(
        `${describeEdited(cause)} changed, but what was tested is still there, and no check replaces it`,
      );
}
