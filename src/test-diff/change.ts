/** Works out what one change does to its tests. This file joins the steps that `README.md` describes. */
import { sortedBy } from '../base/order.js';
import type { TestDiff, TestFinding, TestPathPolicy, UnknownTestFile } from '../model/tests/test-change.js';
import {
  decodeFile,
  decodeSource,
  listBlobIds,
  type Blobs,
  type ChangedFile,
  type LoadBlobs,
} from './blobs.js';
import type { Candidate } from './compare/candidates.js';
import { sortAndDeduplicate } from './compare/findings.js';
import { isRenameConfirmed, type ChangedText } from './compare/renames.js';
import { createRunConfigComparer } from './configs/run-configs.js';
import { compareSnapshots } from './configs/snapshots.js';
import { createFileReader, type FileContents, type FileReader } from './file-reader.js';
import { createRoleFinder, isInTestFolder } from './file-roles.js';
import { createParser } from './parser/parser.js';
import { readTree } from './parser/tree-reader.js';
import { findShortcutsInSource, isCodeUnderTest, isRunnerPlugin, isSuspect } from './shortcuts/source.js';
import { compareTestCode } from './test-code.js';
import { createUnchangedTests, type ListFilesBefore } from './unchanged-tests.js';

/** Compares one change after another, and keeps what it has parsed for the next. */
export interface TestDiffer extends Pick<FileReader, 'keepParsed'> {
  /** Lists the contents that `readFiles` needs, for a caller that wants to load them ahead of time. */
  listNeededBlobs(files: readonly ChangedFile[]): string[];
  /** Parses the files that have to do with tests. This can go on while earlier changes are compared. */
  readFiles(files: readonly ChangedFile[], blobs: Blobs): Promise<FileContents[]>;
  /** `contents` is the result of `readFiles`. */
  diff(
    files: readonly ChangedFile[],
    contents: readonly FileContents[],
    load: LoadBlobs,
    listFilesBefore: ListFilesBefore,
  ): Promise<TestDiff>;
}

const isChanged = ({ before, after }: ChangedFile): boolean => before !== after;
const sortByPath = <T extends { readonly path: string }>(items: readonly T[]): T[] =>
  sortedBy(items, ({ path }) => path);

/** Leaves out the files that cannot be decoded. */
async function loadTexts(files: readonly ChangedFile[], load: LoadBlobs): Promise<ChangedText[]> {
  if (files.length === 0) return [];
  const blobs = await load(listBlobIds(files));
  return files.map((file) => decodeFile(file, blobs)).filter((file) => 'before' in file);
}

async function loadSources(
  files: readonly ChangedFile[],
  load: LoadBlobs,
): Promise<(ChangedText | UnknownTestFile)[]> {
  if (files.length === 0) return [];
  const blobs = await load(listBlobIds(files));
  return files.map((file) => decodeSource(file, blobs));
}

export function createTestDiffer(policy: TestPathPolicy = {}, read = readTree): TestDiffer {
  const getRole = createRoleFinder(policy);
  const parse = createParser(read);
  const { readFile, keepParsed } = createFileReader(parse);
  const compareRunConfigs = createRunConfigComparer(parse);

  const selectTestFiles = (files: readonly ChangedFile[]): ChangedFile[] =>
    files.filter((file) => isChanged(file) && !['source', 'other'].includes(getRole(file.path).kind));

  /** Selects the code under test, which may have come to ask whether a test is running it. */
  const selectSources = (files: readonly ChangedFile[]): ChangedFile[] =>
    files.filter((file) => {
      const role = getRole(file.path);
      const hasInlineTests =
        role.kind === 'test-code' && !!role.language.inlineTestHint && !isInTestFolder(file.path);
      return isChanged(file) && (role.kind === 'source' || hasInlineTests) && isCodeUnderTest(file.path);
    });

  /** Of the code under test, only the new version is needed, unless that asks about tests. */
  const listNeededBlobs = (files: readonly ChangedFile[]): string[] =>
    listBlobIds([
      ...selectTestFiles(files),
      ...selectSources(files).map((file) => ({ ...file, before: null })),
    ]);

  async function readFiles(files: readonly ChangedFile[], blobs: Blobs): Promise<FileContents[]> {
    const contents = sortByPath(selectTestFiles(files)).map((file) =>
      readFile(file, getRole(file.path), blobs),
    );
    const sources = selectSources(files).flatMap((file): FileContents[] => {
      const texts = decodeSource({ ...file, before: null }, blobs);
      // A Rust file holds tests too, and so has already been reported.
      if ('reason' in texts) return getRole(file.path).kind === 'source' ? [{ unknown: texts }] : [];
      return isSuspect(texts.after) ? [{ hasSuspectSource: true }] : [];
    });
    return [...(await Promise.all(contents)), ...sources];
  }

  /** Whether test runners pick a file up by its name. */
  function isNamedAsTest(path: string): boolean {
    const role = getRole(path);
    return 'isNamedAsTest' in role && role.isNamedAsTest;
  }

  function mayHoldCodeUnderTest({ path }: ChangedFile): boolean {
    const role = getRole(path);
    return (
      role.kind === 'source' ||
      (role.kind === 'test-code' && (!role.isNamedAsTest || !!role.language.inlineTestHint))
    );
  }

  /**
   * Drops the candidates that only follow a rename in the code under test. That code is loaded only if it is needed.
   */
  async function dropRenames(
    candidates: readonly Candidate[],
    files: readonly ChangedFile[],
    load: LoadBlobs,
  ): Promise<TestFinding[]> {
    const mayBeRenames = candidates.some(({ renames }) => renames?.length);
    const texts = await loadTexts(mayBeRenames ? files.filter(mayHoldCodeUnderTest) : [], load);
    return candidates
      .filter(({ renames }) => !renames?.every((rename) => isRenameConfirmed(rename, texts)))
      .map(({ finding }) => finding);
  }

  const diff: TestDiffer['diff'] = async (allFiles, contents, load, listFilesBefore) => {
    if (contents.length === 0) return { findings: [], unknown: [], editsExistingTests: false };
    const files = sortByPath(allFiles.filter(isChanged));
    const deletedPaths = new Set(files.filter(({ after }) => after === null).map(({ path }) => path));
    const unchanged = createUnchangedTests({ changed: files, listFilesBefore, load, getRole, readFile });
    const suspects = await loadSources(
      contents.some(({ hasSuspectSource }) => hasSuspectSource) ? selectSources(files) : [],
      load,
    );
    const sources = suspects.filter((file) => 'before' in file);
    const plugins = sources.filter(({ after }) => isRunnerPlugin(after)).map((code) => ({ code }));
    const tests = await compareTestCode(
      [...contents, ...plugins],
      (from, to) => deletedPaths.has(from) && isNamedAsTest(from) && !isNamedAsTest(to),
      unchanged,
    );
    const testFindings = [
      ...(await dropRenames(tests.candidates, files, load)),
      ...tests.findings,
      ...compareSnapshots(contents.flatMap(({ snapshot }) => snapshot ?? [])),
    ];
    const runConfigs = contents.flatMap(({ runConfig }) => runConfig ?? []);
    const configs = await compareRunConfigs(runConfigs, { ...unchanged, moves: tests.moves });
    return {
      findings: sortAndDeduplicate([
        ...testFindings,
        ...tests.shortcuts,
        ...configs.findings,
        ...findShortcutsInSource(sources),
      ]),
      unknown: sortByPath([
        ...contents.flatMap(({ unknown }) => unknown ?? []),
        ...suspects.filter(
          (file): file is UnknownTestFile =>
            'reason' in file && !contents.some(({ unknown }) => unknown?.path === file.path),
        ),
        ...tests.unknown,
        ...configs.unknown,
      ]),
      // A focus marker may be on a new test. Every other finding about tests is about one that existed.
      editsExistingTests: tests.editsExistingTests || testFindings.some(({ code }) => code !== 'focus-added'),
    };
  };

  return { listNeededBlobs, readFiles, keepParsed, diff };
}
