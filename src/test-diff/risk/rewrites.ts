/**
 * Pairs lost checks with new ones that ask for the same value, but through other calls. That is what is left of a test
 * that was rewritten for another API.
 */
import { oncePerObject } from '../../base/memoize.js';
import { getExpected, getRelation, getSubjectKey } from '../compare/check-parts.js';
import { compareStrength } from '../compare/strength.js';
import type { Test } from '../outline/outline.js';
import { collectLiterals, collectNames, isSubset } from '../syntax/contents.js';
import { getLastName } from '../syntax/node.js';
import type { Check } from '../trace/trace.js';
import { checksMany, getInputs, isAsStrong, type NewCheck } from './check-facts.js';
import { listWords } from './code/tokens.js';

export interface Rewrite extends NewCheck {
  readonly old: Check;
  /** False if nothing but the code that it runs can show that the new check is about the same thing. */
  readonly keepsValue: boolean;
}

/** Many unrelated checks expect one of these. */
const COMMON_VALUE = /^(|-?[01]|true|false|null|undefined)$/i;

const listValues = oncePerObject((check: Check) =>
  [...collectLiterals(getExpected(check))].filter((text) => !COMMON_VALUE.test(text)),
);

/** A check that is handed its own answer passes whatever the code does. */
function isHandedItsAnswer(old: Check, check: Check): boolean {
  const [oldInputs, newInputs] = [collectLiterals([old.subject.full]), collectLiterals([check.subject.full])];
  const values = listValues(old);
  return (
    collectNames(check.subject.full).size === 0 ||
    (values.length > 0 && values.every((text) => newInputs.has(text) && !oldInputs.has(text)))
  );
}

/** Whether a check, in any test, asks for the same value of the same input. */
function asksTheSame(old: Check, check: Check): boolean {
  if (!isSubset(getInputs(old), getInputs(check))) return false;
  if (!isAsStrong(old, check) || compareStrength(old, check).length > 0) return false;
  return listValues(old).length === 0
    ? getLastName(old.subject.full) === getLastName(check.subject.full)
    : isSubset(listValues(old), collectLiterals(getExpected(check)));
}

/**
 * In the edited test itself, a check of another subject needs only the words of the old value. So
 * `headers.unit == "kg"` may become `headers == { unit: "kg" }`.
 */
function asksForTheSameWords(old: Check, check: Check): boolean {
  const movesIntoError = getRelation(old) === 'contains' && getRelation(check) === 'throws';
  return (
    (isAsStrong(old, check) || movesIntoError) &&
    getSubjectKey(old) !== getSubjectKey(check) &&
    (listValues(old).length === 0 || old.assertion.negated === check.assertion.negated) &&
    isSubset(listValues(old).flatMap(listWords), new Set(listValues(check).flatMap(listWords)))
  );
}

/**
 * Finds a rewrite of each wanted check of a test, or returns none. A new check of a single value stands for one old
 * check at most, and the test's other lost checks choose first.
 */
export function pairRewrites(
  oldTest: Test,
  wanted: readonly Check[],
  others: readonly Check[],
  fresh: readonly NewCheck[],
): Rewrite[] {
  const unused = new Set(fresh);
  const take = (old: Check): Rewrite[] => {
    const findUnused = (matches: (each: NewCheck) => boolean): NewCheck | undefined =>
      [...unused].find((each) => matches(each) && !isHandedItsAnswer(old, each.check));
    const same = findUnused(({ check }) => asksTheSame(old, check));
    const found =
      same ?? findUnused(({ check, test }) => test.name === oldTest.name && asksForTheSameWords(old, check));
    if (!found) return [];
    if (!checksMany(found.check)) unused.delete(found);
    return [{ ...found, old, keepsValue: same !== undefined || listValues(old).length > 0 }];
  };
  for (const old of others) take(old);
  const rewrites = wanted.flatMap(take);
  return rewrites.length === wanted.length ? rewrites : [];
}
