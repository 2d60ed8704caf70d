/** Compares the test code of one change: by its outlines, or else by the line rule, and then for shortcuts. */
import { memoize } from '../base/memoize.js';
import type { TestFinding, UnknownTestFile } from '../model/tests/test-change.js';
import type { Candidate } from './compare/candidates.js';
import { createSide, type Side } from './compare/side.js';
import { compareTests } from './compare/tests.js';
import type { Move } from './configs/moved-tests.js';
import type { FileContents } from './file-reader.js';
import { compareLines } from './line-rule/compare-lines.js';
import type { LineTest } from './line-rule/test-lines.js';
import type { Test } from './outline/outline.js';
import { findMarkersByWords, findShortcuts, listSharedMocks } from './shortcuts/compare-signs.js';
import { scanChange, type PairedTests, type PlacedTest } from './shortcuts/scanned-change.js';
import { listSubjects, listSubjectsInText } from './shortcuts/subjects.js';
import { getOwnText } from './text/statements.js';
import type { UnchangedTests } from './unchanged-tests.js';

export interface TestCodeComparison {
  readonly candidates: readonly Candidate[];
  /** The findings of the line rule. */
  readonly findings: readonly TestFinding[];
  readonly shortcuts: readonly TestFinding[];
  readonly unknown: readonly UnknownTestFile[];
  readonly moves: readonly Move[];
  readonly editsExistingTests: boolean;
}

/** Returns the text from a test's offset to the end of its body, or nothing if that body is not written there. */
function getCode({ scope: { file }, offset, declaration: { body } }: Test): string {
  const start = file.text.indexOf(body.source, offset);
  return start < 0 ? '' : file.text.slice(offset, start + body.source.length);
}

const placeTestsOf = (side: Side): ((test: Test) => PlacedTest) =>
  memoize((test: Test) => ({
    path: test.scope.file.path,
    offset: test.offset,
    name: test.name,
    getCode: () => getCode(test),
    listSubjects: () => listSubjects(side.getTrace(test), test.title),
  }));

function placeLineTest({ file, title, lines }: LineTest): PlacedTest {
  const assertions = lines.filter(({ isAssertion }) => isAssertion);
  const offset = lines[0]?.statement.start ?? 0;
  return {
    path: file.path,
    offset,
    name: title,
    getCode: () => file.text.slice(offset, lines.at(-1)?.statement.textEnd ?? 0),
    listSubjects: () =>
      listSubjectsInText(assertions.map(({ statement }) => getOwnText(file.bare, statement))),
  };
}

/** Keeps one of each pair of different paths. */
const listMoves = (paths: readonly Move[]): Move[] => [
  ...new Map(paths.filter(([from, to]) => from !== to).map((move) => [move.join('\0'), move])).values(),
];

const hasTitle = ({ title }: LineTest): boolean => title !== '';

/** `isMoveHiding` says whether moving a test from one path to another stops the runner from finding it. */
export async function compareTestCode(
  contents: readonly FileContents[],
  isMoveHiding: (from: string, to: string) => boolean,
  unchanged: UnchangedTests,
): Promise<TestCodeComparison> {
  const before = createSide(contents.flatMap(({ oldOutline }) => oldOutline ?? []));
  const after = createSide(contents.flatMap(({ newOutline }) => newOutline ?? []));
  const byOutline = compareTests(before, after, isMoveHiding);
  const unparsed = contents.flatMap((file) => file.unparsed ?? []);
  const byLines = compareLines(unparsed, isMoveHiding);

  function pairLineTests(): PairedTests {
    const place = memoize(placeLineTest);
    return {
      before: byLines.tests[0].filter(hasTitle).map(place),
      after: byLines.tests[1].filter(hasTitle).map(place),
      pairs: byLines.pairs
        .filter((pair) => pair.every(hasTitle))
        .map(([oldTest, newTest]) => ({ before: place(oldTest), after: place(newTest) })),
    };
  }
  function pairAllTests(): PairedTests {
    const [placeOld, placeNew, others] = [placeTestsOf(before), placeTestsOf(after), pairLineTests()];
    const pairs = byOutline.pairs.map(([oldTest, newTest]) => ({
      before: placeOld(oldTest),
      after: placeNew(newTest),
    }));
    return {
      before: [...before.tests.map(placeOld), ...others.before],
      after: [...after.tests.map(placeNew), ...others.after],
      pairs: [...pairs, ...others.pairs],
    };
  }
  const change = scanChange(
    contents.flatMap(({ code }) => code ?? []),
    pairAllTests,
  );

  // A mock in a set-up file is judged against the unchanged tests of what it replaces, as if they had changed too.
  const mockedTests = await unchanged.readTestsOf(listSharedMocks(change));
  if (mockedTests.length > 0)
    return compareTestCode([...contents, ...mockedTests], isMoveHiding, {
      ...unchanged,
      readTestsOf: () => Promise.resolve([]),
    });
  return {
    candidates: byOutline.candidates,
    findings: [...byLines.findings, ...findMarkersByWords(scanChange(unparsed, pairLineTests))],
    shortcuts: await findShortcuts(change, unchanged.hadTests),
    unknown: byLines.unknown,
    moves: listMoves([
      ...byOutline.pairs.map(([from, to]): Move => [from.scope.file.path, to.scope.file.path]),
      ...byLines.pairs.map(([from, to]): Move => [from.file.path, to.file.path]),
    ]),
    editsExistingTests: byOutline.editsExistingTests || byLines.editsExistingTests,
  };
}
