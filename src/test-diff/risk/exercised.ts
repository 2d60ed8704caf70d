/** Finds the test code that a finding is about, as it was before the change. */
import { posix } from 'node:path';
import type { TestFinding } from '../../model/tests/test-change.js';
import { listEnclosing } from '../text/statements.js';
import { findStatementAt } from './code/statements.js';
import type { Token } from './code/tokens.js';
import type { PathKinds } from './path-kinds.js';
import type { Project } from './project.js';
import { findCode, findTest, isTest, sliceCheck } from './slice.js';
import type { FileVersions } from './source-edits.js';

export interface TestCode {
  readonly path: string;
  /** The check and the code that leads up to it. */
  readonly tokens: readonly Token[];
  /** All of its test. */
  readonly wholeTest: readonly Token[];
}

/** A snapshot that does not say whose it is belongs to at most this many test files. */
const MAX_SNAPSHOT_OWNERS = 5;

/** Lists the files that may own a snapshot: those that it is named after, or else the tests of the nearest folder. */
function listSnapshotOwners(path: string, project: Project, { isTestFile }: PathKinds): readonly string[] {
  const words = new Set(path.split(/\/|\.|__|-snapshots/));
  const isNamed = (other: string): boolean =>
    [/(_test)?\..*/, /\..*/].some((ending) => words.has(posix.basename(other).replace(ending, '')));
  for (let folder = posix.dirname(path); ; folder = posix.dirname(folder)) {
    const inFolder = project.listFolder(folder);
    const named = inFolder.filter(isNamed);
    const owners = [named.filter(isTestFile), named, inFolder.filter(isTestFile)].find(
      ({ length }) => length > 0,
    );
    if (owners || folder === '.') return owners?.slice(0, MAX_SNAPSHOT_OWNERS) ?? [];
  }
}

export async function findSnapshotTests(
  finding: TestFinding,
  project: Project,
  kinds: PathKinds,
): Promise<TestCode[]> {
  const owners = await project.read(listSnapshotOwners(finding.path, project, kinds));
  return owners
    .filter(({ path }, index) => owners[index - 1]?.path !== path)
    .map(({ path, root }) => {
      const test = findTest(root, finding.test);
      const tokens = test ? sliceCheck(test) : root.getTokens();
      return { path, tokens, wholeTest: test ? tokens : [] };
    });
}

/** The old test is what counts. Otherwise a call that is added to it would make any edit look related. */
export function findEditedTests(finding: TestFinding, [before, after]: FileVersions): TestCode[] {
  const [{ path, line }, code] = [finding, finding.before ?? ''];
  const test = finding.after === null ? undefined : findTest(before.root, finding.test);
  // A test that moved to a new file has no old version there.
  const file = finding.after === null ? before : before.root.children.length === 0 ? after : undefined;
  const statement = file
    ? findStatementAt(file, line)
    : ((test && findCode(test, code)) ?? test ?? findCode(before.root, code));
  if (!statement?.parent) return [{ path, tokens: [], wholeTest: [] }];
  const wholeTest = (listEnclosing(statement).find(isTest) ?? statement).getTokens();
  return [{ path, tokens: sliceCheck(statement), wholeTest }];
}
