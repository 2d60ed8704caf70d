/** Reads both versions of the files of a change that can hold evidence: the code under test, its data, and the tests. */
import { decodeFile, listBlobIds, type ChangedFile } from '../blobs.js';
import type { ComparedChange } from '../commits.js';
import { isCodeUnderTest } from '../shortcuts/source.js';
import type { PathKinds } from './path-kinds.js';
import { isCode, type ReadCode } from './project.js';
import { compareData, listSourceEdits, type FileVersions, type SourceEdit } from './source-edits.js';

export interface ChangedCode {
  /** The source files, and the test files that have a finding, by path. */
  readonly versions: ReadonlyMap<string, FileVersions>;
  readonly sourcePaths: ReadonlySet<string>;
  /** By the key of each definition, or by the path of a data file. */
  readonly edits: ReadonlyMap<string, SourceEdit>;
  /** The edits without those to data and to the project's tooling. */
  readonly productEdits: readonly SourceEdit[];
}

/** A file of which a version cannot be read is left out. Otherwise its definitions would look deleted. */
async function readVersions(files: readonly ChangedFile[], readCode: ReadCode): Promise<FileVersions[]> {
  const [oldFiles, newFiles] = await Promise.all([
    readCode(files.map(({ path, before }) => [path, before])),
    readCode(files.map(({ path, after }) => [path, after])),
  ]);
  return oldFiles.flatMap((before, index): FileVersions[] => {
    const after = newFiles[index];
    return before && after ? [[before, after]] : [];
  });
}

export async function readChangedCode(
  { files, diff, load }: ComparedChange,
  readCode: ReadCode,
  kinds: PathKinds,
): Promise<ChangedCode> {
  const withFindings = new Set(diff.findings.map(({ path }) => path));
  const code = await readVersions(
    files.filter(({ path }) => isCode(path) && (kinds.isSource(path) || withFindings.has(path))),
    readCode,
  );
  const dataFiles = files.filter(({ path, before, after }) => before && after && kinds.isData(path));
  const blobs = await load(listBlobIds(dataFiles));
  const data = dataFiles.map((file) => decodeFile(file, blobs)).filter((file) => 'before' in file);
  const sources = code.filter(([{ path }]) => kinds.isSource(path));
  const sourceEdits = listSourceEdits(sources);
  return {
    versions: new Map(code.map((pair) => [pair[0].path, pair])),
    sourcePaths: new Set(sources.map(([{ path }]) => path)),
    productEdits: [...sourceEdits.values()].filter(({ path }) => isCodeUnderTest(path)),
    edits: new Map([...sourceEdits, ...data.map((file) => [file.path, compareData(file)] as const)]),
  };
}
