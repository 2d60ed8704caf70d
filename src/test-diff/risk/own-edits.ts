/** Finds what explains a new expected value in the test itself, whatever happened to the source. */
import { subtractItems } from '../../base/order.js';
import type { TestFinding } from '../../model/tests/test-change.js';
import { getExpected, getRequirementKey } from '../compare/check-parts.js';
import { collectNodes, isSubset } from '../syntax/contents.js';
import { isLiteral } from '../syntax/node.js';
import type { Check } from '../trace/trace.js';
import { getInputs } from './check-facts.js';
import { listLiteralWords, listWords, toShape, type Token } from './code/tokens.js';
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

/** Lists the methods that code calls on an object, as `cart.add` for `cart.add(1)`. */
const listMethodCalls = (code: readonly Token[]): string[] =>
  toShape(code).match(/[\w$]+ \. [\w$]+(?= \()/g) ?? [];

/** Whether the test calls a method more often than it did, and expects a count that is larger by just that much. */
function followsAddedStep(finding: TestFinding, { tokens, newTokens }: Evidence): boolean {
  const { removed, added } = compareWords(finding);
  const [oldCalls, newCalls] = [listMethodCalls(tokens), listMethodCalls(newTokens)];
  const inCheck = new Set(listWords(finding.after ?? ''));
  const repeated = subtractItems(newCalls, oldCalls).filter(
    (call) => oldCalls.includes(call) && !inCheck.has(call.split(' . ')[1] ?? ''),
  );
  return (
    repeated.length > 0 &&
    subtractItems(oldCalls, newCalls).length === 0 &&
    Number(added.join()) - Number(removed.join()) === repeated.length
  );
}

/** Returns the reason, if there is one. */
export function findOwnExplanation(finding: TestFinding, evidence: Evidence): string | undefined {
  if (followsInput(finding, evidence)) return "the same word changed in the test's input";
  if (movedIntoTable(finding, evidence)) return 'the old values are now rows of a table';
  return followsAddedStep(finding, evidence) ? 'the test repeats a step, and expects more for it' : undefined;
}
