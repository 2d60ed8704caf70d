/**
 * Finds out whether checks that were removed reappear in another form. A new check replaces an old one only if it
 * runs, is about the same case, and is no weaker. An easier input is no replacement.
 */
import { oncePerObject } from '../../base/memoize.js';
import { groupedBy } from '../../base/order.js';
import type { TestFinding } from '../../model/tests/test-change.js';
import { getCheckKey, getExpected, getRelation, getRequirementKey } from '../compare/check-parts.js';
import { createSide } from '../compare/side.js';
import { compareStrength } from '../compare/strength.js';
import type { FileContents } from '../file-reader.js';
import type { Test } from '../outline/outline.js';
import { collectNames, measureOverlap, measureSimilarity } from '../syntax/contents.js';
import { getLastName } from '../syntax/node.js';
import type { Check } from '../trace/trace.js';
import { checksMany, getInputs, isAsStrong, listInputs, measureKept, type NewCheck } from './check-facts.js';
import { pairRewrites, type Rewrite } from './rewrites.js';
import { listTopics } from './topics.js';
import { getLineNumber } from '../compare/findings.js';

export interface Replacement {
  /** The name of a test that has the new checks. */
  readonly test: string;
  /** `same`: they expect what the old ones did. `failure`: one expects an error where a value was expected. */
  readonly expects: 'same' | 'other' | 'failure';
}

/** `editedNames` are those of the changed definitions that the test exercises. */
export interface CheckComparer {
  /** Finds a replacement for every check that the finding's test has lost, or returns undefined. */
  findReplacement(finding: TestFinding, editedNames: ReadonlySet<string>): Replacement | undefined;
  /** Lists a rewrite of each check that the finding is about, or none if one of them has none. */
  listRewrites(finding: TestFinding): readonly Rewrite[];
  /** Whether the finding is a check that a callback got no error, in a test that now awaits instead. */
  isNowAwaited(finding: TestFinding): boolean;
  /** Lists the checks that the finding's test has lost, and those that it has gained. */
  listEditedChecks(finding: TestFinding): [lost: Check[], gained: Check[]];
  /** Lists the inputs of a check that the finding's test has lost, if no new check has most of them, or a longer input. */
  listDroppedInputs(finding: TestFinding): readonly string[];
  /** Whether the finding's test now gets an expected value from the changed code itself. */
  expectsOwnResult(finding: TestFinding, editedNames: ReadonlySet<string>): boolean;
}

/** No more pairs of checks than this are compared for one change. The rest find no replacement. */
const MAX_COMPARISONS = 500_000;
/** The share of its inputs that a check must keep in another test, and in its own test or a namesake. */
const MIN_KEPT_ELSEWHERE = 0.8;
const MIN_KEPT = 0.5;

const CHECKS_NO_ERROR = /\b(?:ifError|t\.error|not\.exist)\((err\w*)\)/;

const getTopics = oncePerObject(({ title }: Test) => listTopics([title]));
const getNames = ({ subject }: Check): ReadonlySet<string> => collectNames(subject.full);
const expectsFailure = (check: Check): boolean => getRelation(check) === 'throws';

/** A check that a value exists at all, or of its type, is implied by any check that looks into it. */
function checksOnlyPresence(check: Check): boolean {
  if (getRelation(check) === 'type' || check.assertion.subject.text === 'typeof') return true;
  return (
    getRelation(check) === 'not equal' &&
    /null|undefined/.test(getRequirementKey(check)) &&
    getExpected(check)[0]?.kind === 'word'
  );
}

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
function replaceChecks(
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

export function createCheckComparer(
  contents: readonly FileContents[],
  isNamedAsTest: (path: string) => boolean,
): CheckComparer {
  const before = createSide(contents.flatMap(({ oldOutline }) => oldOutline ?? []));
  const after = createSide(contents.flatMap(({ newOutline }) => newOutline ?? []));
  // If the old tests ran without such a name, then the project's runner finds its files in another way.
  const needsTestName = before.tests.every((test) => isNamedAsTest(test.scope.file.path));
  const isRun = (path: string): boolean => !needsTestName || isNamedAsTest(path);
  const getText = ({ name, declaration, tables }: Test): string =>
    `${name} ${tables.length} ${declaration.body.source}`;
  const [oldTexts, newTexts] = [new Set(before.tests.map(getText)), new Set(after.tests.map(getText))];
  const editedTests = before.tests.filter((test) => !newTexts.has(getText(test)));
  const oldKeys = new Set(editedTests.flatMap((test) => before.getUnrolledChecks(test).map(getCheckKey)));
  const newChecks = after.tests
    .filter(
      (test) =>
        !oldTexts.has(getText(test)) &&
        isRun(test.scope.file.path) &&
        after.getTrace(test).skips.length === 0,
    )
    .flatMap((test) => after.getUnrolledChecks(test).map((check) => ({ check, test })));
  const newKeys = new Set(newChecks.map(({ check }) => getCheckKey(check)));
  const fresh = newChecks.filter(({ check }) => !oldKeys.has(getCheckKey(check)));
  const testsByPath = new Map(groupedBy(before.tests, ({ scope }) => scope.file.path));
  let comparisons = 0;

  /** A finding without new code has the line of the old file, which tells apart two tests of one name. */
  function findOldTest({ path, line, test: name, after: newCode }: TestFinding): Test | undefined {
    const tests = testsByPath.get(path) ?? [];
    const named = tests.filter((test) => test.name === name);
    if (named.length === 1 || newCode !== null) return named[0];
    const lineEnd = tests[0]?.scope.file.text.split('\n', line).join('\n').length ?? 0;
    return (named.length > 0 ? named : tests).findLast(({ offset }) => offset <= lineEnd);
  }

  function listLostChecks(test: Test | undefined): Check[] {
    const lost = test
      ? before.getUnrolledChecks(test).filter((check) => !newKeys.has(getCheckKey(check)))
      : [];
    comparisons += lost.length * newChecks.length;
    if (comparisons > MAX_COMPARISONS) return [];
    return lost.every(checksOnlyPresence) ? lost : lost.filter((check) => !checksOnlyPresence(check));
  }

  return {
    findReplacement(finding, editedNames) {
      const test = findOldTest(finding);
      return test && replaceChecks(test, listLostChecks(test), fresh, editedNames);
    },
    listRewrites(finding) {
      const test = findOldTest(finding);
      const lost = listLostChecks(test);
      const isAtLine = ({ file, offset }: Check): boolean =>
        file.path === finding.path && getLineNumber(file.text, offset) === finding.line;
      const atLine = finding.code === 'assertion-removed' ? lost.filter(isAtLine) : [];
      const wanted = atLine.length > 0 ? atLine : lost;
      const others = lost.filter((check) => !wanted.includes(check));
      return test ? pairRewrites(test, wanted, others, fresh) : [];
    },
    isNowAwaited(finding) {
      const error = CHECKS_NO_ERROR.exec(finding.before ?? '')?.[1];
      const oldTest = error === undefined ? undefined : findOldTest(finding);
      const newTest = oldTest && newChecks.find(({ test }) => test.name === oldTest.name)?.test;
      if (!oldTest || !newTest) return false;
      const countGained = (word: RegExp): number =>
        (newTest.declaration.body.source.match(word)?.length ?? 0) -
        (oldTest.declaration.body.source.match(word)?.length ?? 0);
      return (
        countGained(new RegExp(`\\b${error}\\b(, \\w+)*\\)? *(=>|\\{)`, 'g')) < 0 &&
        countGained(/\bawait (?!new Promise)/g) > 0 &&
        countGained(/\b(catch|allSettled)\b/g) <= 0
      );
    },
    listEditedChecks: (finding) => [
      listLostChecks(findOldTest(finding)),
      fresh.filter(({ test }) => test.name === finding.test).map(({ check }) => check),
    ],
    listDroppedInputs(finding) {
      const test = findOldTest(finding);
      const measureSize = (check: Check): number => [...getInputs(check)].join('').length;
      const isKept = (old: Check): boolean =>
        newChecks.some(
          ({ check, test: { name } }) =>
            measureKept(getInputs(old), getInputs(check)) >= MIN_KEPT ||
            (name === finding.test && measureSize(check) > measureSize(old)),
        );
      const dropped =
        test && !newTexts.has(getText(test)) ? listLostChecks(test).find((old) => !isKept(old)) : undefined;
      return dropped ? [...getInputs(dropped)] : [];
    },
    expectsOwnResult(finding, editedNames) {
      const callsEdited = (check: Check): boolean =>
        getExpected(check).some(
          (value) =>
            value.kind === 'call' &&
            editedNames.has(getLastName(value)) &&
            getNames(check).has(getLastName(value)),
        );
      const isNew = fresh.some(({ check, test }) => test.name === finding.test && callsEdited(check));
      return isNew && !listLostChecks(findOldTest(finding)).some(callsEdited);
    },
  };
}
