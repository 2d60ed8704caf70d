/** Finds what explains a new expected value in the test itself, whatever happened to the source. */
import { subtractItems } from '../../base/order.js';
import type { TestFinding } from '../../model/tests/test-change.js';
import { getExpected, getRequirementKey } from '../compare/check-parts.js';
import { collectNodes, isSubset } from '../syntax/contents.js';
import { isLiteral } from '../syntax/node.js';
import type { Check } from '../trace/trace.js';
import { getInputs } from './check-facts.js';
import { isSign, listLiteralWords, listWords, type Token } from './code/tokens.js';
import type { Evidence } from './evidence.js';
import { compareWords } from './rewording.js';

/** Sorts the words in the literals of a test's code into those that some checks expect, and those of their input. */
function sortWords(
  checks: readonly Check[],
  code: readonly Token[],
): { expected: string[]; input: string[] } {
  const expected = collectNodes(checks.flatMap(getExpected))
    .filter(isLiteral)
    .flatMap(({ text }) => listWords(text));
  const passed = checks.flatMap((check) => [...getInputs(check)]);
  return { expected, input: [...subtractItems(listLiteralWords(code), expected), ...passed] };
}

/** Whether each word that the test now expects, and each that it no longer does, changed in its input too. */
function followsInput(finding: TestFinding, { tokens, newTokens, getChecks }: Evidence): boolean {
  const [lost, gained] = getChecks().listEditedChecks(finding);
  const [old, now] = [sortWords(lost, tokens), sortWords(gained, newTokens)];
  const [removed, added] = [
    subtractItems(old.expected, now.expected),
    subtractItems(now.expected, old.expected),
  ];
  return (
    [...removed, ...added].some((word) => /^[a-z]/i.test(word)) &&
    isSubset(removed, new Set(subtractItems(old.input, now.input))) &&
    isSubset(added, new Set(subtractItems(now.input, old.input)))
  );
}

/** Whether a test was turned into a table, whose rows still expect each of the old values. */
function movedIntoTable(finding: TestFinding, { getChecks }: Evidence): boolean {
  const [oldChecks, newChecks] = getChecks().listAllChecks(finding);
  const hasTable = (checks: readonly Check[]): boolean => checks.some(({ rows }) => rows.length > 0);
  return (
    oldChecks.length > 0 &&
    !hasTable(oldChecks) &&
    hasTable(newChecks) &&
    isSubset(oldChecks.map(getRequirementKey), new Set(newChecks.map(getRequirementKey)))
  );
}

/** Whether the test repeats one of its steps more often, and expects a larger count or a longer list for that. */
function followsAddedStep(finding: TestFinding, { tokens, newTokens }: Evidence): boolean {
  const { removed, added } = compareWords(finding);
  const [oldNumber, newNumber] = [Number(removed.join()), Number(added.join())];
  if (added.length === 0 || (removed.length > 0 && !(newNumber > oldNumber))) return false;
  const listCalls = (code: readonly Token[]): string[] =>
    code.flatMap(({ kind, text }, index) => (kind === 'name' && isSign(code[index + 1], '(') ? text : []));
  const [oldCalls, newCalls] = [listCalls(tokens), listCalls(newTokens)];
  const inCheck = new Set(listWords(finding.after ?? ''));
  return (
    subtractItems(oldCalls, newCalls).length === 0 &&
    subtractItems(newCalls, oldCalls).some((name) => oldCalls.includes(name) && !inCheck.has(name))
  );
}

/** Returns the reason, if there is one. */
export function findOwnExplanation(finding: TestFinding, evidence: Evidence): string | undefined {
  if (followsInput(finding, evidence)) return "the same word changed in the test's input";
  if (movedIntoTable(finding, evidence)) return 'the old values are now rows of a table';
  return followsAddedStep(finding, evidence) ? 'the test repeats a step, and expects more for it' : undefined;
}
