/** Tells the code under test from the tests and their helpers, by path. Only an edit to the former is evidence. */
import { memoize } from '../../base/memoize.js';
import type { TestPathPolicy } from '../../model/tests/test-change.js';
import { createRoleFinder } from '../file-roles.js';

export interface PathKinds {
  /** A Rust file is source even if it holds tests too. */
  readonly isSource: (path: string) => boolean;
  /** Whether the code under test may read the file, as it does messages, templates or its own version. */
  readonly isData: (path: string) => boolean;
  /** Whether a test runner picks the file up by its name. */
  readonly isTestFile: (path: string) => boolean;
}

const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|e2e|testdata|(__)?(fixtures?|mocks)(__)?)\//i;
const DATA_FILE =
  /\.(json|ya?ml|toml|xml|properties|html?|s?css|sql|tmpl|erb|j2|jinja2?|hbs|ftl|po|graphql|proto)$/;
const NOT_DATA = /(^|\/)(\.|docs?\/)|[-.]lock\./;
const MANIFEST = /(^|\/)(package\.json|pyproject\.toml)$/;

const holdsInlineTests = (path: string): boolean =>
  path.endsWith('.rs') && !TEST_FOLDER.test(path) && !/(^|[/_])tests?\.rs$/.test(path);

/** pytest looks into a module such as `testing.py` or `testclient.py`, but in a package it is code like any other. */
const isTestSupportOfPackage = (path: string): boolean =>
  /\/test(?!_|s?\.py)\w+\.py$/.test(path) && !TEST_FOLDER.test(path);

export function createPathKinds(policy: TestPathPolicy): PathKinds {
  const getRole = createRoleFinder(policy);
  const isOutsideTests = (path: string): boolean =>
    ['source', 'other'].includes(getRole(path).kind) && !TEST_FOLDER.test(path);
  return {
    isSource: memoize(
      (path: string) => holdsInlineTests(path) || isTestSupportOfPackage(path) || isOutsideTests(path),
    ),
    isData: (path) =>
      DATA_FILE.test(path) && !NOT_DATA.test(path) && (isOutsideTests(path) || MANIFEST.test(path)),
    isTestFile: memoize((path: string) => {
      const role = getRole(path);
      return role.kind === 'test-code'
        ? role.isNamedAsTest && !holdsInlineTests(path) && !isTestSupportOfPackage(path)
        : role.kind === 'unsupported-test';
    }),
  };
}
