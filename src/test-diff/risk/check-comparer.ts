/** Compares the checks of a change's old tests with those of its new ones, and answers the raters' questions about them. */
import { groupedBy } from '../../base/order.js';
import type { TestFinding } from '../../model/tests/test-change.js';
import { getCheckKey, getExpected, getRelation, getRequirementKey } from '../compare/check-parts.js';
import { getLineNumber } from '../compare/findings.js';
import { createSide } from '../compare/side.js';
import type { FileContents } from '../file-reader.js';
import type { Test } from '../outline/outline.js';
import { getBody, getLastName } from '../syntax/node.js';
import type { Check } from '../trace/trace.js';
import { getInputs, getNames, measureKept, MIN_KEPT } from './check-facts.js';
import { replaceChecks, type Replacement } from './replacements.js';
import { pairRewrites, type Rewrite } from './rewrites.js';

/** `editedNames` are those of the changed definitions that the test exercises. */
export interface CheckComparer {
  /** Finds a replacement for every check that the finding's test has lost, or returns undefined. */
  findReplacement(finding: TestFinding, editedNames: ReadonlySet<string>): Replacement | undefined;
  /** Lists a rewrite of each check that the finding is about, or none if one of them has none. */
  listRewrites(finding: TestFinding): readonly Rewrite[];
  /** Whether the finding's test had no statements. */
  wasEmpty(finding: TestFinding): boolean;
  /** Whether the finding is a check that a callback got no error, in a test that now awaits instead. */
  isNowAwaited(finding: TestFinding): boolean;
  /** Lists the checks of the finding's test before the change and after it, with tables unrolled. */
  listAllChecks(finding: TestFinding): [old: readonly Check[], now: readonly Check[]];
  /** Lists the checks that the finding's test has lost, and those that it has gained. */
  listEditedChecks(finding: TestFinding): [lost: Check[], gained: Check[]];
  /** Lists the inputs of a check that the finding's test has lost, if no new check has most of them, or a longer input. */
  listDroppedInputs(finding: TestFinding): readonly string[];
  /** Whether the finding's test now gets an expected value from the changed code itself. */
  expectsOwnResult(finding: TestFinding, editedNames: ReadonlySet<string>): boolean;
}

/** No more pairs of checks than this are compared for one change. The rest find no replacement. */
const MAX_COMPARISONS = 500_000;
const CHECKS_NO_ERROR = /\b(?:ifError|t\.error|not\.exist)\((err\w*)\)/;

/** A check that a value exists at all, or of its type, is implied by any check that looks into it. */
function checksOnlyPresence(check: Check): boolean {
  if (getRelation(check) === 'type' || check.assertion.subject.text === 'typeof') return true;
  return (
    getRelation(check) === 'not equal' &&
    /null|undefined/.test(getRequirementKey(check)) &&
    getExpected(check)[0]?.kind === 'word'
  );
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
    wasEmpty(finding) {
      const body = findOldTest(finding)?.declaration.body;
      return body?.kind === 'function' && getBody(body).kind === 'block' && getBody(body).parts.length === 0;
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
    listAllChecks(finding) {
      const test = findOldTest(finding);
      const inNewTest = newChecks.filter((each) => each.test.name === finding.test);
      return [test ? before.getUnrolledChecks(test) : [], inNewTest.map(({ check }) => check)];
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
