/** Rates an expected value that was changed, and an assertion that was loosened. */
import type { TestFinding } from '../../model/tests/test-change.js';
import type { RiskRating } from '../../model/tests/test-risk.js';
import { isSubset } from '../syntax/contents.js';
import type { Definition } from './code/definitions.js';
import { isSign, listLiteralWords, listWords, toShape, type Token } from './code/tokens.js';
import type { Evidence } from './evidence.js';
import { findOwnExplanation } from './own-edits.js';
import { addsFailure, describeEdited, high, low, medium, NOTHING_CHANGED } from './rate.js';
import { compareWords, type Rewording } from './rewording.js';
import type { SourceEdit } from './source-edits.js';

/** How many tokens may stand between a special case's input and the value that it returns. */
const SPECIAL_CASE_TOKENS = 16;
const THROWS = /^(\w*[tT]hrow\w*|\w*[rR]aise\w*|rejects|should_panic|[pP]anics\w*)$/;
const NEGATION = /^(not|to_not|not_to)$|Not|NoError|[nN]othing|NO_THROW/;
const BROKEN_VALUE = /^(NaN|toBeNaN|undefined|toBeUndefined|\w*InternalServerError)$/;

/** A short word or a small number can be the same in two places by chance. */
const isDistinctive = (word: string): boolean => word.length >= 4;

/** Whether a check that expected a value now expects an error. `not.toThrow()` expects neither. */
const nowExpectsError = ({ removed, added }: Rewording): boolean =>
  added.some((word) => THROWS.test(word)) &&
  !removed.some((word) => THROWS.test(word)) &&
  !added.some((word) => NEGATION.test(word));

/** Whether a check now expects what a bug would give: an error, a missing value, or the HTTP status 500. */
function nowExpectsFailure({ after }: TestFinding, rewording: Rewording): boolean {
  const isPlainNumber =
    /^\d+$/.test(rewording.removed.join()) && !/status|code|\.expect\(/i.test(after ?? '');
  const isBroken = (word: string): boolean => BROKEN_VALUE.test(word) || (word === '500' && !isPlainNumber);
  return nowExpectsError(rewording) || (rewording.added.some(isBroken) && !rewording.removed.some(isBroken));
}

const gains = ({ addedLiterals }: SourceEdit, words: readonly string[]): boolean =>
  words.some((word) => addedLiterals.has(word));
const loses = ({ removedLiterals }: SourceEdit, words: readonly string[]): boolean =>
  words.some((word) => removedLiterals.has(word));

/**
 * Finds the same literal in code to which no name leads. A text is easy to plant there, so it must replace the old one
 * in a definition that existed. Only a test that names no code at all, such as one of a command line, needs less.
 */
function findDistantLiteral(
  { removed, added }: Rewording,
  { edits, subjects }: Evidence,
): SourceEdit | undefined {
  const [lost, gained] = [removed.filter(isDistinctive), added.filter(isDistinctive)];
  const found = edits.find((edit) => {
    if (edit.kind === 'added' || edit.kind === 'removed') return false;
    if (subjects.length === 0 && removed.length === 0) return gains(edit, gained);
    return loses(edit, lost) && (added.length === 0 || gains(edit, added));
  });
  const hasOldLiteral = ({ getTokens }: Definition): boolean =>
    listLiteralWords(getTokens()).some((word) => lost.includes(word));
  return found && !subjects.some(hasOldLiteral) ? found : undefined;
}

/**
 * Whether an edit returns the new expected value for just the input that the check passes. For the check
 * `fee(3) == 15`, it finds a new `if weight == 3: return 15`: a comparison with one literal of the check, and soon after
 * it a `return` or a `?` with another.
 */
function singlesOutInput(
  { oldTokens, newTokens }: SourceEdit,
  { after }: TestFinding,
  { removed, added }: Rewording,
): boolean {
  const inCheck = new Set(listWords(after ?? ''));
  const isFromCheck = (token: Token | undefined): boolean => {
    const words = listLiteralWords(token ? [token] : []);
    return words.length > 0 && words.every((word) => inCheck.has(word)) && !/^[01]$/.test(words.join());
  };
  const count = (tokens: readonly Token[]): number =>
    tokens.filter((token, index) => {
      const isCompared =
        isSign(tokens[index - 1], '=[') &&
        /= = (\[ )?$/.test(`${toShape(tokens.slice(Math.max(0, index - 3), index))} `);
      if (!isCompared || !isFromCheck(token) || [...removed, ...added].includes(token.text)) return false;
      const following = tokens.slice(index + 1, index + SPECIAL_CASE_TOKENS);
      const value = following[following.findIndex(({ text }) => text === 'return' || text === '?') + 1];
      return (
        value !== following[0] &&
        isFromCheck(value) &&
        added.some((word) => listWords(value?.text ?? '').includes(word))
      );
    }).length;
  const found = count(newTokens);
  return found > 0 && found > count(oldTokens);
}

/** Returns why a changed expectation needs a review, although the code that the test exercises changed too. */
function findDoubt(finding: TestFinding, rewording: Rewording, evidence: Evidence): string | undefined {
  const [{ added }, { relatedEdits, editedNames }] = [rewording, evidence];
  const explainsFailure = (edit: SourceEdit): boolean =>
    addsFailure(edit) || gains(edit, added) || added.some((word) => edit.addedNames.has(word));
  if (nowExpectsFailure(finding, rewording) && !relatedEdits.some(explainsFailure))
    return 'the test now expects a failure that the edit does not add';
  if (relatedEdits.some((edit) => singlesOutInput(edit, finding, rewording)))
    return "it now singles out the test's input";
  if (evidence.getChecks().expectsOwnResult(finding, editedNames))
    return 'the test now compares it with itself';
  const dropped = evidence.getChecks().listDroppedInputs(finding);
  const isExplained = relatedEdits.some((edit) => loses(edit, dropped.filter(isDistinctive)));
  return dropped.length > 0 && !isExplained ? 'the old input is no longer tested' : undefined;
}

export async function rateChangedExpectation(finding: TestFinding, evidence: Evidence): Promise<RiskRating> {
  const [rewording, { relatedEdits }] = [compareWords(finding), evidence];
  const ownExplanation = findOwnExplanation(finding, evidence);
  if (ownExplanation) return low(ownExplanation);
  const [cause] = relatedEdits;
  const doubt = cause && findDoubt(finding, rewording, evidence);
  if (doubt) return medium(`${describeEdited(cause)} changed, but ${doubt}`);
  const literal =
    relatedEdits.find((edit) => gains(edit, rewording.added) || loses(edit, rewording.removed)) ??
    findDistantLiteral(rewording, evidence);
  if (literal) return low(`the same literal changed in ${describeEdited(literal)}`);
  if (cause?.steps === Infinity)
    return low(`the test shares words with ${describeEdited(cause)}, which changed`);
  if (cause) return low(`the test exercises ${describeEdited(cause)}, which changed`);
  const upgrade = await evidence.findUpgrade();
  if (!upgrade) return high(NOTHING_CHANGED);
  const [reason, upgradeDoubt] = [
    `the tested code uses ${upgrade.name}, whose version changed in ${upgrade.path}`,
    findDoubt(finding, rewording, evidence),
  ];
  return upgradeDoubt ? medium(`${reason}, but ${upgradeDoubt}`) : low(reason);
}

export async function rateLoosening(finding: TestFinding, evidence: Evidence): Promise<RiskRating> {
  const [cause] = evidence.relatedEdits;
  if (!cause) return high(NOTHING_CHANGED);
  // An expected error says less about a value, but there is no value left to check.
  const rewording = compareWords(finding);
  if (nowExpectsError(rewording)) return rateChangedExpectation(finding, evidence);
  const { removed, added } = rewording;
  const shortened = evidence.relatedEdits.find(({ removedLiterals }) => isSubset(removed, removedLiterals));
  if (shortened && added.length === 0 && removed.some(isDistinctive))
    return low(`the words that it no longer expects were taken out of ${describeEdited(shortened)}`);
  return medium(`${describeEdited(cause)} changed, but the check could have stayed as exact`);
}
