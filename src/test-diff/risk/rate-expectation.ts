/** Rates an expected value that was changed, and an assertion that was loosened. */
import { subtractItems } from '../../base/order.js';
import type { TestFinding } from '../../model/tests/test-change.js';
import type { RiskRating } from '../../model/tests/test-risk.js';
import type { Definition } from './code/definitions.js';
import { listLiteralWords, listWords, toShape, type Token } from './code/tokens.js';
import type { Evidence } from './evidence.js';
import { addsFailure, describeEdited, high, low, medium, NOTHING_CHANGED } from './rate.js';
import type { SourceEdit } from './source-edits.js';

/** The words that a finding's code lost and gained. */
interface Rewording {
  readonly removed: readonly string[];
  readonly added: readonly string[];
}

/** How many tokens may stand between a special case's input and the value that it returns. */
const SPECIAL_CASE_TOKENS = 16;
const FAILURE =
  /^(\w*[tT]hrow\w*|\w*[rR]aise\w*|rejects|should_panic|[pP]anics|NaN|toBeNaN|undefined|toBeUndefined|500|\w*InternalServerError)$/;

/** A short word or a small number can be the same in two places by chance. */
const isDistinctive = (word: string): boolean => word.length >= 4;

function compareWords({ before, after }: TestFinding): Rewording {
  const [oldWords, newWords] = [listWords(before ?? ''), listWords(after ?? '')];
  return { removed: subtractItems(oldWords, newWords), added: subtractItems(newWords, oldWords) };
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

/** Whether a word was replaced throughout the test, in its input as well as in what it expects. */
function followsInput({ removed, added }: Rewording, { tokens, newTokens }: Evidence): boolean {
  const [oldWords, newWords] = [listLiteralWords(tokens), listLiteralWords(newTokens)];
  const count = (word: string, words: readonly string[]): number =>
    words.filter((each) => each === word).length;
  const isReplaced = (word: string, here: readonly string[], there: readonly string[]): boolean =>
    /^[a-z]\w+$/i.test(word) && count(word, here) - count(word, there) > 1;
  return (
    removed.length > 0 &&
    removed.length === added.length &&
    removed.every((word) => isReplaced(word, oldWords, newWords)) &&
    added.every((word) => isReplaced(word, newWords, oldWords))
  );
}

/** Whether an edit returns the new expected value for just the input that the check passes. */
function specialCases(
  { oldTokens, newTokens }: SourceEdit,
  { after }: TestFinding,
  { added }: Rewording,
): boolean {
  const inCheck = new Set(listWords(after ?? ''));
  const isFromCheck = (token: Token | undefined): boolean => {
    const words = listLiteralWords(token ? [token] : []);
    return words.length > 0 && words.every((word) => inCheck.has(word)) && !/^[01]$/.test(words.join());
  };
  const count = (tokens: readonly Token[]): number =>
    tokens.filter((token, index) => {
      if (
        !isFromCheck(token) ||
        !/= = (\[ )?$/.test(`${toShape(tokens.slice(Math.max(0, index - 3), index))} `)
      )
        return false;
      const following = tokens.slice(index + 1, index + SPECIAL_CASE_TOKENS);
      const value = following[following.findIndex(({ text }) => text === 'return' || text === '?') + 1];
      return (
        value !== following[0] &&
        isFromCheck(value) &&
        added.some((word) => listWords(value?.text ?? '').includes(word))
      );
    }).length;
  return count(newTokens) > count(oldTokens);
}

/** Returns why a changed expectation needs a review, although the code that the test exercises changed too. */
function findDoubt(finding: TestFinding, rewording: Rewording, evidence: Evidence): string | undefined {
  const [{ removed, added }, { reachedEdits, editedNames }] = [rewording, evidence];
  const nowFails = added.some((word) => FAILURE.test(word)) && !removed.some((word) => FAILURE.test(word));
  const explainsFailure = (edit: SourceEdit): boolean =>
    addsFailure(edit) || gains(edit, added) || added.some((word) => edit.addedNames.has(word));
  if (nowFails && !reachedEdits.some(explainsFailure))
    return 'the test now expects a failure that the edit does not add';
  if (reachedEdits.some((edit) => specialCases(edit, finding, rewording)))
    return "it now singles out the test's input";
  if (evidence.getChecks().expectsOwnResult(finding, editedNames))
    return 'the test now compares it with itself';
  const dropped = evidence.getChecks().listDroppedInputs(finding);
  const isExplained = reachedEdits.some((edit) => loses(edit, dropped.filter(isDistinctive)));
  return dropped.length > 0 && !isExplained ? 'the old input is no longer tested' : undefined;
}

export async function rateChangedExpectation(finding: TestFinding, evidence: Evidence): Promise<RiskRating> {
  const [rewording, { reachedEdits }] = [compareWords(finding), evidence];
  if (followsInput(rewording, evidence)) return low("the same word changed in the test's input");
  const [cause] = reachedEdits;
  const doubt = cause && findDoubt(finding, rewording, evidence);
  if (doubt) return medium(`${describeEdited(cause)} changed, but ${doubt}`);
  const literal =
    reachedEdits.find((edit) => gains(edit, rewording.added) || loses(edit, rewording.removed)) ??
    findDistantLiteral(rewording, evidence);
  if (literal) return low(`the same literal changed in ${describeEdited(literal)}`);
  if (cause) return low(`the test exercises ${describeEdited(cause)}, which changed`);
  const upgrade = await evidence.findUpgrade();
  if (!upgrade) return high(NOTHING_CHANGED);
  const [reason, upgradeDoubt] = [
    `the tested code uses ${upgrade.name}, whose version changed in ${upgrade.path}`,
    findDoubt(finding, rewording, evidence),
  ];
  return upgradeDoubt ? medium(`${reason}, but ${upgradeDoubt}`) : low(reason);
}

export function rateLoosening(_finding: TestFinding, { reachedEdits: [cause] }: Evidence): RiskRating {
  return cause
    ? medium(`${describeEdited(cause)} changed, but the check could have stayed as exact`)
    : high(NOTHING_CHANGED);
}
