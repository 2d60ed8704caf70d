/** Gathers, for one finding at a time, the evidence that the rest of its change holds. The `rate-` files weigh it. */
import type { TestFinding } from '../../model/tests/test-change.js';
import type { ComparedChange } from '../commits.js';
import { SNAPSHOT_FILE } from '../configs/snapshots.js';
import { lazy } from '../syntax/cache.js';
import { readChangedCode } from './changed-code.js';
import { createCheckComparer, type CheckComparer } from './check-comparer.js';
import type { Definition } from './code/definitions.js';
import { findStatementAt } from './code/statements.js';
import type { Token } from './code/tokens.js';
import { listUpgrades, type Upgrade } from './dependencies.js';
import { findEditedTests, findSnapshotTests, type TestCode } from './exercised.js';
import type { PathKinds } from './path-kinds.js';
import type { Project, ReadCode } from './project.js';
import { findUsedUpgrade, keepsSubjects } from './nearby-code.js';
import { createCodeFollower } from './reach.js';
import { listRelatedEdits, type RelatedEdit } from './related-edits.js';
import { sliceCheck } from './slice.js';
import type { SourceEdit } from './source-edits.js';

export interface Evidence {
  /** The edits to code that the test exercised before the change, the nearest first. */
  readonly relatedEdits: readonly RelatedEdit[];
  /** The definitions of the code under test that the test names itself. */
  readonly subjects: readonly Definition[];
  /** Every edit to the code under test and its data. */
  readonly edits: readonly SourceEdit[];
  /** The names of the edited definitions that the test's own names lead to. */
  readonly editedNames: ReadonlySet<string>;
  /** The check and the code that leads up to it, or all of a deleted test, as they were before the change. */
  readonly tokens: readonly Token[];
  /** The same code after the change, if it is still there. */
  readonly newTokens: readonly Token[];
  readonly getChecks: () => CheckComparer;
  /** Finds a test that makes the finding's checks through other calls, which still lead to the code that they named. */
  readonly findRewrittenTest: () => Promise<string | undefined>;
  /** Finds a dependency whose version changed, and which the code nearest to the test uses. */
  readonly findUpgrade: () => Promise<Upgrade | undefined>;
}

export async function createEvidenceGatherer(
  change: ComparedChange,
  readCode: ReadCode,
  getProject: () => Promise<Project>,
  kinds: PathKinds,
): Promise<(finding: TestFinding) => Promise<Evidence>> {
  const changedCode = await readChangedCode(change, readCode, kinds);
  const { versions, sourcePaths, edits } = changedCode;
  const allEdits = [...edits.values()];
  const getChecks = lazy(() =>
    createCheckComparer(change.contents, (path) => kinds.isTestFile(path) || path.endsWith('.rs')),
  );
  const getFollower = lazy(async () => createCodeFollower(await getProject(), sourcePaths));
  const getUpgrades = lazy(() => listUpgrades(change));

  async function findRewrittenTest(finding: TestFinding): Promise<string | undefined> {
    const rewrites = getChecks().listRewrites(finding);
    for (const rewrite of rewrites) {
      if (!(await keepsSubjects(rewrite, await getFollower(), kinds))) return undefined;
    }
    return rewrites[0]?.test.name;
  }

  async function findUpgrade([test]: readonly TestCode[]): Promise<Upgrade | undefined> {
    const upgrades = await getUpgrades();
    if (!test || upgrades.length === 0) return undefined;
    return findUsedUpgrade(
      upgrades,
      await (
        await getFollower()
      )(test.path, test.tokens),
      await getProject(),
      kinds,
    );
  }

  async function listTests(finding: TestFinding): Promise<TestCode[]> {
    if (SNAPSHOT_FILE.test(finding.path))
      return edits.size > 0 ? findSnapshotTests(finding, await getProject(), kinds) : [];
    const file = versions.get(finding.path);
    return file ? findEditedTests(finding, file) : [];
  }

  return async (finding) => {
    const tests = await listTests(finding);
    const [relatedEdits, subjects] = [new Array<RelatedEdit>(), new Array<Definition>()];
    for (const test of edits.size > 0 ? tests : []) {
      const trail = await (await getFollower())(test.path, test.tokens);
      relatedEdits.push(...listRelatedEdits(finding, test, trail, changedCode, kinds));
      subjects.push(...(trail.levels[0] ?? []).filter(({ path }) => kinds.isSource(path)));
    }
    const newFile = finding.after === null ? undefined : versions.get(finding.path)?.[1];
    return {
      edits: allEdits,
      relatedEdits,
      editedNames: new Set(relatedEdits.flatMap(({ name, steps }) => (steps < Infinity ? name : []))),
      subjects,
      tokens: tests.flatMap(({ tokens }) => tokens),
      newTokens: newFile ? sliceCheck(findStatementAt(newFile, finding.line)) : [],
      getChecks,
      findRewrittenTest: () => findRewrittenTest(finding),
      findUpgrade: () => findUpgrade(tests),
    };
  };
}
