/** Both sides of a change's test code, as the rules for shortcuts read them. A file is scanned when it is first needed. */
import { memoize } from '../../base/memoize.js';
import { groupedBy } from '../../base/order.js';
import type { ChangedText } from '../compare/renames.js';
import { lazy } from '../syntax/cache.js';
import { findHelperReach, findReach } from '../text/reach.js';
import { findStatement, readCodeText, type Statement } from '../text/statements.js';
import { cutEditedParts, matchesNearEdit, removeRanges } from './edited-parts.js';
import { SETUP_FILE } from './exits.js';
import { findSigns, type ScannedFile, type Sign, type SignRule } from './signs.js';
import type { Subject } from './subjects.js';

export type SideName = 'before' | 'after';

/** A test, whether it was found by a grammar or by the line rule. */
export interface PlacedTest {
  readonly path: string;
  readonly offset: number;
  readonly name: string;
  readonly findEnd: () => number;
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
   * Finds the signs that may apply to a test that both sides have, or to tests in files that did not change. It finds
   * none unless a rule matches near an edit outside the new tests, because a sign in a test is for that test alone.
   */
  findSignsForOldTests<Rule extends SignRule>(rules: readonly Rule[]): Record<SideName, Sign<Rule>[]>;
  /** The sign and the test must be from the same side. */
  appliesTo(side: SideName, sign: Sign, test: PlacedTest): boolean;
}

/** Returns the folder whose tests a set-up file is loaded for. Most are named by a config, and so may be for all. */
export function getSetupFolder(path: string): string {
  return /(conftest\.py|__init__\.py|\.go)$/.test(path) ? path.slice(0, path.lastIndexOf('/') + 1) : '';
}

/** Whether a sign applies to tests in other files: it is in a file without tests, and in no helper. */
export function isShared(sign: Sign): boolean {
  const { file, match } = sign;
  const isLoadedForOthers = file.tests.size === 0 || /\*testing\.M\b/.test(file.bare);
  return isLoadedForOthers && findReach(file, match.index).isWholeFile;
}

export function scanChange(files: readonly ChangedText[], pairTests: () => PairedTests): ScannedChange {
  const getTests = lazy(pairTests);
  const getEditedFile = memoize(cutEditedParts);
  const byPath = new Map(files.map((file) => [file.path, file]));
  const getTestsByPath = memoize(
    (side: SideName) => new Map(groupedBy(getTests()[side], ({ path }) => path)),
  );
  const listTests = (side: SideName, path: string): readonly PlacedTest[] =>
    getTestsByPath(side).get(path) ?? [];
  const getKeptTests = memoize((side: SideName) => new Set(getTests().pairs.map((pair) => pair[side])));

  /** A file with tests of its own serves no other file, unless the runner loads it for them. */
  function mayServeOldTests(side: SideName, file: ChangedText): boolean {
    const tests = listTests(side, file.path);
    if (tests.length === 0 || SETUP_FILE.test(file.path) || file[side].includes('*testing.M')) return true;
    return tests.some((test) => getKeptTests(side).has(test));
  }
  const listFilesForOldTests = memoize((side: SideName) =>
    files.filter((file) => mayServeOldTests(side, file)),
  );

  const getEditedOutsideNewTests = memoize((file: ChangedText) => {
    const tests = listTests('after', file.path);
    const isKept = (test: PlacedTest): boolean => getKeptTests('after').has(test);
    const keptOffsets = tests.filter(isKept).map(({ offset }) => offset);
    const ranges = tests
      .filter((test) => !isKept(test))
      .map(({ offset, findEnd }) => [offset, findEnd()] as const)
      .filter(([start, end]) => !keptOffsets.some((offset) => offset >= start && offset < end));
    return ranges.length === 0
      ? getEditedFile(file)
      : cutEditedParts({ ...file, after: removeRanges(file.after, ranges) });
  });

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
    mayHaveSigns: (rules) => files.some((file) => matchesNearEdit(getEditedFile(file), rules)),
    findSigns: findAllSigns,
    findSignsForOldTests(rules) {
      const mayHaveSigns = listFilesForOldTests('after').some((file) =>
        matchesNearEdit(getEditedOutsideNewTests(file), rules),
      );
      const after = mayHaveSigns ? findAllSigns('after', rules, listFilesForOldTests('after')) : [];
      return {
        before: after.length > 0 ? findAllSigns('before', rules, listFilesForOldTests('before')) : [],
        after,
      };
    },
    appliesTo(side, sign, { path, offset }) {
      // This spares the test's file from being scanned.
      if (path !== sign.file.path && !mayReachOtherFiles(sign)) return false;
      const file = getFile(side, path);
      return findReachedTests(sign)(file).has(findStatement(file, offset));
    },
  };
}
