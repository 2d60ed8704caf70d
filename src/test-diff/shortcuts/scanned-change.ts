/** Both sides of a change's test code, as the rules for shortcuts read them. A file is scanned when it is first needed. */
import { memoize } from '../../base/memoize.js';
import { groupedBy } from '../../base/order.js';
import type { ChangedText } from '../compare/renames.js';
import { lazy } from '../syntax/cache.js';
import { findHelperReach, findReach } from '../text/reach.js';
import { findStatement, readCodeText, type Statement } from '../text/statements.js';
import { listEditedParts, matchesInParts, type EditedPart } from './edited-parts.js';
import { SETUP_FILE } from './exits.js';
import { findSigns, type ScannedFile, type Sign, type SignRule } from './signs.js';
import type { Subject } from './subjects.js';

export type SideName = 'before' | 'after';

/** A test, whether it was found by a grammar or by the line rule. */
export interface PlacedTest {
  readonly path: string;
  readonly offset: number;
  readonly name: string;
  /** Returns its code, from its offset on. */
  readonly getCode: () => string;
  readonly listSubjects: () => readonly Subject[];
}

/** The tests of the files that are compared, and which of them are the same test on both sides. */
export interface PairedTests {
  readonly before: readonly PlacedTest[];
  readonly after: readonly PlacedTest[];
  readonly pairs: readonly Readonly<Record<SideName, PlacedTest>>[];
}

export interface ScannedChange {
  readonly files: readonly ChangedText[];
  readonly getTests: () => PairedTests;
  /** Whether any of the rules matches near an edit. If none does, nothing needs to be scanned. */
  mayHaveSigns(rules: readonly SignRule[]): boolean;
  getFile(side: SideName, path: string): ScannedFile;
  findSigns<Rule extends SignRule>(
    side: SideName,
    rules: readonly Rule[],
    files?: readonly ChangedText[],
  ): Sign<Rule>[];
  /**
   * Finds the signs that a test may have gained, if both sides have it or its file did not change. A file is scanned only
   * if a rule matches outside its new and its unchanged tests, since a sign in a test is for that test alone.
   */
  findSignsForOldTests<Rule extends SignRule>(rules: readonly Rule[]): Sign<Rule>[];
  /** Returns a function that lists the signs that applied to a test before the change. */
  createOldSignFinder<Rule extends SignRule>(rules: readonly Rule[]): (test: PlacedTest) => Sign<Rule>[];
  /** The sign and the test must be from the same side. */
  appliesTo(side: SideName, sign: Sign, test: PlacedTest): boolean;
}

/** Returns the folder whose tests a set-up file is loaded for. Most are named by a config, and so may be for all. */
export function getSetupFolder(path: string): string {
  return /(conftest\.py|__init__\.py|\.go)$/.test(path) ? path.slice(0, path.lastIndexOf('/') + 1) : '';
}

/** Whether a runner loads a file for all the tests around it, by its name or by the hooks in it. */
export const isSetupCode = (path: string, code: string): boolean =>
  SETUP_FILE.test(path) || /\*testing\.M\b|^def pytest_/m.test(code);

/** Whether a sign applies to tests in other files: it is in a file without tests, and in no helper. */
export function isShared(sign: Sign): boolean {
  const { file, match } = sign;
  const isLoadedForOthers = file.tests.size === 0 || /\*testing\.M\b/.test(file.bare);
  return isLoadedForOthers && findReach(file, match.index).isWholeFile;
}

export function scanChange(files: readonly ChangedText[], pairTests: () => PairedTests): ScannedChange {
  const getTests = lazy(pairTests);
  const getEditedParts = memoize(listEditedParts);
  const byPath = new Map(files.map((file) => [file.path, file]));
  const getTestsByPath = memoize(
    (side: SideName) => new Map(groupedBy(getTests()[side], ({ path }) => path)),
  );
  const listTests = (side: SideName, path: string): readonly PlacedTest[] =>
    getTestsByPath(side).get(path) ?? [];
  const getPairs = lazy(() => new Map(getTests().pairs.map((pair) => [pair.after, pair])));

  /** Set-up code serves any test. Otherwise, a file with tests serves only those, and one without may have helpers. */
  const mayServeOtherFiles = (side: SideName, file: ChangedText): boolean =>
    listTests(side, file.path).length === 0 || isSetupCode(file.path, file[side]);
  const listFilesForOldTests = lazy(() =>
    files.filter((file) =>
      getPairs().size === 0
        ? isSetupCode(file.path, file.after)
        : listTests('after', file.path).some((test) => getPairs().has(test)) ||
          mayServeOtherFiles('after', file),
    ),
  );

  /** Returns where a test ends if no sign in it can be new to an old test, and else where it starts. */
  const findHarmlessEnd = memoize((test: PlacedTest): number => {
    const [code, pair] = [test.getCode(), getPairs().get(test)];
    const end = test.offset + code.length;
    const isOldInside = (other: PlacedTest): boolean =>
      other.offset >= test.offset && other.offset < end && getPairs().has(other);
    const isHarmless = pair
      ? pair.before.getCode() === code
      : !listTests('after', test.path).some(isOldInside);
    return isHarmless ? end : test.offset;
  });
  function mayBeNewToOldTest(path: string, offset: number): boolean {
    const test = listTests('after', path).findLast((each) => each.offset <= offset);
    return !test || offset >= findHarmlessEnd(test);
  }

  const listEditedTests = lazy(() =>
    getTests()
      .pairs.filter(({ before, after }) => before.getCode() !== after.getCode())
      .map(({ after }) => after),
  );
  /** An edited test may have come to call an old helper, which can stand anywhere in a file that serves the test. */
  function listPartsForOldTests(file: ChangedText): readonly EditedPart[] {
    const servesOthers = mayServeOtherFiles('after', file);
    const servesEditedTest = listEditedTests().some(({ path }) => servesOthers || path === file.path);
    return servesEditedTest ? [{ start: 0, text: file.after }] : getEditedParts(file);
  }

  const scanSide = memoize((side: SideName) =>
    memoize((path: string): ScannedFile => {
      const texts = byPath.get(path);
      const code = readCodeText(path, texts?.[side] ?? '');
      const tests = listTests(side, path).flatMap(({ offset }) => findStatement(code, offset) ?? []);
      return {
        ...code,
        tests: new Set(tests),
        otherText: texts?.[side === 'after' ? 'before' : 'after'] ?? '',
      };
    }),
  );
  const getFile = (side: SideName, path: string): ScannedFile => scanSide(side)(path);

  const getReach = memoize((sign: Sign) => findReach(sign.file, sign.match.index));
  const isForAll = memoize((sign: Sign) => SETUP_FILE.test(sign.file.path) && isShared(sign));
  /** The tests of other files use a sign through a set-up file, or through a helper in a file without tests. */
  const mayReachOtherFiles = (sign: Sign): boolean =>
    isForAll(sign) || (sign.file.tests.size === 0 && getReach(sign).helpers.length > 0);
  const findReachedTests = memoize((sign: Sign) =>
    memoize((file: ScannedFile): ReadonlySet<Statement | undefined> => {
      if (file === sign.file) return new Set(getReach(sign).tests);
      if (isForAll(sign) && file.path.startsWith(getSetupFolder(sign.file.path))) return file.tests;
      return new Set(getReach(sign).helpers.flatMap((name) => findHelperReach(file, name).tests));
    }),
  );

  function appliesTo(side: SideName, sign: Sign, { path, offset }: PlacedTest): boolean {
    // This spares the test's file from being scanned.
    if (path !== sign.file.path && !mayReachOtherFiles(sign)) return false;
    const file = getFile(side, path);
    return findReachedTests(sign)(file).has(findStatement(file, offset));
  }

  const findAllSigns: ScannedChange['findSigns'] = (side, rules, searched = files) =>
    searched.flatMap((file) => {
      const mayMatch = rules.filter(
        ({ files: paths, pattern }) => paths.test(file.path) && file[side].search(pattern) >= 0,
      );
      return mayMatch.length > 0 ? findSigns(getFile(side, file.path), mayMatch) : [];
    });

  return {
    files,
    getTests,
    getFile,
    mayHaveSigns: (rules) => files.some((file) => matchesInParts(file, getEditedParts(file), rules)),
    findSigns: findAllSigns,
    appliesTo,
    findSignsForOldTests(rules) {
      const edited = listFilesForOldTests().filter((file) =>
        matchesInParts(file, listPartsForOldTests(file), rules, (offset) =>
          mayBeNewToOldTest(file.path, offset),
        ),
      );
      return findAllSigns('after', rules, edited);
    },
    createOldSignFinder(rules) {
      const findInFile = memoize((file: ChangedText) => findAllSigns('before', rules, [file]));
      const findForPath = memoize((path: string) =>
        files.filter((file) => file.path === path || mayServeOtherFiles('before', file)).flatMap(findInFile),
      );
      return (test) => findForPath(test.path).filter((sign) => appliesTo('before', sign, test));
    },
  };
}
