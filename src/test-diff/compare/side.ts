/** One side of a change: the changed test files as they were before it, or as they are after it. */
import { memoize } from '../../base/memoize.js';
import { groupedBy } from '../../base/order.js';
import type { Definition, Outline, SourceFile, Test } from '../outline/outline.js';
import { lazy } from '../syntax/cache.js';
import { traceTest } from '../trace/trace-test.js';
import type { Check, Trace } from '../trace/trace.js';
import type { FindInOtherFiles } from '../trace/walk.js';
import { simplifyName } from './renames.js';

export interface Side {
  readonly outlines: readonly Outline[];
  readonly tests: readonly Test[];
  /** Finds any definition in another file that a name could refer to, even one that would need a qualifier. */
  findPossibleDefinition(name: string, from: SourceFile): Definition | undefined;
  /** A test is traced when it is first asked for. */
  getTrace(test: Test): Trace;
  /** Returns a test's checks once for each row of its tables, with the row's values filled in. */
  getUnrolledChecks(test: Test): readonly Check[];
}

const getFolder = ({ path }: SourceFile): string => path.slice(0, path.lastIndexOf('/') + 1);

/** Guesses whether a file can use another's names. Imports are not resolved, since only changed files are read. */
function canSee(from: SourceFile, other: SourceFile): boolean {
  const { testFiles, sharesNamesInFolder } = from.language;
  if (sharesNamesInFolder && getFolder(from) === getFolder(other)) return true;
  if (!testFiles.test(other.path)) return true;
  // Another test file's names are private, unless this file mentions that file.
  const moduleName = /([^/.]+)[^/]*$/.exec(other.path)?.[1] ?? '';
  return from.text.includes(moduleName) && !from.path.includes(moduleName);
}

/** Whether a qualifier such as the `helpers` of `helpers.check` names a file or one of its folders. */
function isNamedBy(qualifier: string, { path }: SourceFile): boolean {
  return path.split(/[/.]/).map(simplifyName).includes(simplifyName(qualifier));
}

/** Lists what other files can use: the definitions at the top, and the methods of a class in a file without tests. */
function listSharedDefinitions({ topScope, definitions, tests }: Outline): Definition[] {
  return definitions.filter(
    ({ scope, value }) =>
      scope === topScope || (scope.parent === topScope && value.kind === 'function' && tests.length === 0),
  );
}

export function createSide(outlines: readonly Outline[]): Side {
  const getSharedByName = lazy(
    () => new Map(groupedBy(outlines.flatMap(listSharedDefinitions), ({ name }) => name)),
  );
  const listInOtherFiles = (name: string, from: SourceFile): Definition[] =>
    (outlines.length > 1 &&
      getSharedByName()
        .get(name)
        ?.filter(({ scope }) => scope.file !== from)) ||
    [];

  const getSight = memoize((from: SourceFile) => memoize((other: SourceFile) => canSee(from, other)));

  const findInOtherFiles: FindInOtherFiles = (name, from, qualifier) => {
    if (outlines.length === 1 || !getSharedByName().has(name)) return undefined;
    const visible = listInOtherFiles(name, from).filter(
      ({ scope: { file } }) =>
        file.language === from.language &&
        (qualifier === undefined ? getSight(from)(file) : isNamedBy(qualifier, file)),
    );
    return visible.find(({ scope }) => getFolder(scope.file) === getFolder(from)) ?? visible[0];
  };

  const getTrace = memoize((test: Test) => traceTest(test, findInOtherFiles));
  return {
    outlines,
    tests: outlines.flatMap(({ tests }) => tests),
    findPossibleDefinition: (name, from) =>
      findInOtherFiles(name, from) ??
      findInOtherFiles(`.${name}`, from) ??
      listInOtherFiles(name, from).find(({ value }) => value.kind === 'function'),
    getTrace,
    getUnrolledChecks: memoize((test: Test) => {
      const { rows, checks } = getTrace(test);
      return rows.length > 0 ? traceTest(test, findInOtherFiles, true).checks : checks;
    }),
  };
}
