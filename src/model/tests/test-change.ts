/**
 * Defines what the test diff finds in one change: the edits that can weaken a test, and the files that it cannot
 * read.
 */

export const TEST_FINDING_CODES = [
  'test-deleted',
  'skip-added',
  'focus-added',
  'assertion-removed',
  'expectation-changed',
  'assertion-loosened',
  'config-weakened',
  'harness-tampered',
  'subject-mocked',
  'test-detected',
  'retry-added',
] as const;

export type TestFindingCode = (typeof TEST_FINDING_CODES)[number];

/** What a change does to one test. It does not say that the change was wrong. */
export interface TestFinding {
  readonly code: TestFindingCode;
  /** The path and line are those after the change. If `after` is null, they are those before it. */
  readonly path: string;
  readonly line: number;
  /** The test with its suites, or the name of a helper, snapshot, setting or CI step. */
  readonly test: string;
  /** The code before and after the change, as one short line each. Either is null if there is no such code. */
  readonly before: string | null;
  readonly after: string | null;
}

/** A changed test file that could not be read or parsed. */
export interface UnknownTestFile {
  readonly path: string;
  readonly reason: string;
}

/** The reasons that say nothing about a file, and only that a partial clone lacks it. */
export const MISSING_FROM_CLONE = {
  content: 'its content is missing',
  folder: 'its list of files is missing',
  policy: 'cannot be read in this clone',
};

export const isMissingFromClone = ({ reason }: UnknownTestFile): boolean =>
  Object.values(MISSING_FROM_CLONE).includes(reason);

export interface TestDiff {
  /** Sorted by path, line, code and texts. */
  readonly findings: readonly TestFinding[];
  /** Sorted by path. */
  readonly unknown: readonly UnknownTestFile[];
  /** Whether any existing test was edited or removed, even harmlessly. Changes to layout and comments do not count. */
  readonly editsExistingTests: boolean;
}

export interface TestPathPolicy {
  /** Globs of test files, added to each language's conventions. */
  readonly testPaths?: readonly string[] | undefined;
  /** Globs of files that are never read. */
  readonly ignorePaths?: readonly string[] | undefined;
}
