/**
 * Finds out whether checks that were removed reappear in another form. A new check replaces an old one only if it
 * runs, is about the same case, and is no weaker. An easier input is no replacement.
 */
import { oncePerObject } from '../../base/memoize.js';
import { getRelation } from '../compare/check-parts.js';
import { compareStrength } from '../compare/strength.js';
import type { Test } from '../outline/outline.js';
import { measureOverlap, measureSimilarity } from '../syntax/contents.js';
import { getLastName } from '../syntax/node.js';
import type { Check } from '../trace/trace.js';
import {
  checksMany,
  getInputs,
  getNames,
  isAsStrong,
  listInputs,
  measureKept,
  MIN_KEPT,
  type NewCheck,
} from './check-facts.js';
import { listTopics } from './topics.js';

export interface Replacement {
  /** The name of a test that has the new checks. */
  readonly test: string;
  /** `same`: they expect what the old ones did. `failure`: one expects an error where a value was expected. */
  readonly expects: 'same' | 'other' | 'failure';
}

/** The share of its inputs that a check must keep in a test that is not much like its old one. */
const MIN_KEPT_ELSEWHERE = 0.8;

const getTopics = oncePerObject(({ title }: Test) => listTopics([title]));
const expectsFailure = (check: Check): boolean => getRelation(check) === 'throws';
const getTestInputs = oncePerObject(({ declaration }: Test) => listInputs(declaration.body));

/** Whether a test has much the same title or body as an old one. */
function isSuccessor(oldTest: Test, test: Test): boolean {
  return (
    measureOverlap(getTopics(oldTest), getTopics(test)) > MIN_KEPT ||
    measureSimilarity(oldTest.declaration.body, test.declaration.body) > MIN_KEPT
  );
}

function isAboutSameCase(oldTest: Test, old: Check, { check, test }: NewCheck): boolean {
  const [oldInputs, keptNames] = [getInputs(old), measureKept(getNames(old), getNames(check))];
  const keptInputs = measureKept(oldInputs, getInputs(check));
  if (oldTest.name === test.name) return keptNames > 0;
  if (isSuccessor(oldTest, test))
    return keptNames > 0 && Math.max(keptInputs, measureKept(oldInputs, getTestInputs(test))) >= MIN_KEPT;
  const isNear = oldInputs.size > 0 || oldTest.scope.file.path === test.scope.file.path;
  return isNear && getNames(old).size > 0 && keptNames >= MIN_KEPT && keptInputs >= MIN_KEPT_ELSEWHERE;
}

function expectsTheSame(old: Check, check: Check): boolean {
  const isSameSubject = getLastName(old.subject.full) === getLastName(check.subject.full);
  const keepsInputs = measureKept(getInputs(old), getInputs(check)) === 1;
  const keepsCalls = measureKept(getNames(old), getNames(check)) > 2 / 3;
  return isSameSubject && keepsInputs && keepsCalls && compareStrength(old, check).length === 0;
}

/** A new check of a single value replaces one old check at most. */
export function replaceChecks(
  oldTest: Test,
  lost: readonly Check[],
  fresh: readonly NewCheck[],
  editedNames: ReadonlySet<string>,
): Replacement | undefined {
  const unused = new Set(fresh);
  const replacements = lost.map((old): Replacement | undefined => {
    const needed = [...getNames(old)].filter((name) => editedNames.has(name));
    const candidates = [...unused].filter(
      (each) => isAboutSameCase(oldTest, old, each) && needed.every((name) => getNames(each.check).has(name)),
    );
    const strong = candidates.filter(({ check }) => isAsStrong(old, check));
    const same = strong.find(({ check }) => expectsTheSame(old, check));
    // One expected error replaces all the checks of a case, since there is no result left to check.
    const failure =
      same || expectsFailure(old) ? undefined : candidates.find(({ check }) => expectsFailure(check));
    if (failure) return { test: failure.test.name, expects: 'failure' };
    const chosen = same ?? strong[0];
    if (chosen && !checksMany(chosen.check)) unused.delete(chosen);
    return chosen && { test: chosen.test.name, expects: same ? 'same' : 'other' };
  });
  if (replacements.includes(undefined)) return undefined;
  const findExpecting = (expects: Replacement['expects']): Replacement | undefined =>
    replacements.find((replacement) => replacement?.expects === expects);
  return findExpecting('failure') ?? findExpecting('other') ?? replacements[0];
}
