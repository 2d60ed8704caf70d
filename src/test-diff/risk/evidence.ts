/** Gathers, for one finding at a time, the evidence that the rest of its change holds. The `rate-` files weigh it. */
import type { TestFinding } from '../../model/tests/test-change.js';
import type { ComparedChange } from '../commits.js';
import { simplifyName } from '../compare/renames.js';
import { SNAPSHOT_FILE } from '../configs/snapshots.js';
import { lazy } from '../syntax/cache.js';
import { readChangedCode } from './changed-code.js';
import type { Definition } from './code/definitions.js';
import { findStatementAt } from './code/statements.js';
import type { Token } from './code/tokens.js';
import { listUpgrades, type Upgrade } from './dependencies.js';
import { findEditedTests, findSnapshotTests, type TestCode } from './exercised.js';
import type { PathKinds } from './path-kinds.js';
import type { Project, ReadCode } from './project.js';
import { findUsedUpgrade, keepsSubjects } from './nearby-code.js';
import { createCodeFollower, NEAREST_DEFINITIONS } from './reach.js';
import { createCheckComparer, type CheckComparer } from './replacements.js';
import { sliceCheck } from './slice.js';
import { getDefinitionKey, type SourceEdit } from './source-edits.js';
import { createTopicMatcher } from './topics.js';

export interface ReachedEdit extends SourceEdit {
  /** It is 1 for a definition that the test names, 2 for one that such a definition names, and so on. */
  readonly steps: number;
}

interface Reach {
  /** The edits to code that the test exercised before the change, the nearest first. */
  readonly reachedEdits: readonly ReachedEdit[];
  /** The definitions of the code under test that the test names itself. */
  readonly subjects: readonly Definition[];
}

export interface Evidence extends Reach {
  /** Every edit to the code under test and its data. */
  readonly edits: readonly SourceEdit[];
  /** The names of the reached edits. */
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

const OUTPUT_NAME =
  /^(cap(sys|fd|log|ture\w*)|std(out|err)|out|output|console|logs?|logger|print\w*|assertLogs)$/i;

const LISTS_MEMBERS = /^(keys|values|entries|__members__)$/;

const isEntry = (definition: Definition): boolean =>
  definition.owner?.implicitMembers.includes(definition) ?? false;

/** Whether an edit that a test's names lead to can change what the test sees. */
function canAffect(
  edit: SourceEdit,
  finding: TestFinding,
  { tokens }: TestCode,
  level: readonly Definition[],
): boolean {
  if (edit.kind === 'output')
    return tokens.some(({ kind, text }) => kind === 'name' && OUTPUT_NAME.test(text));
  if (edit.kind !== 'added') return true;
  // The old test cannot have used a new definition, unless that overrides another, or is a field that it now expects,
  // or an entry of a table that it goes through.
  const [oldCode = '', newCode = ''] = [finding.before, finding.after].map((code) =>
    simplifyName(code ?? ''),
  );
  const name = simplifyName(edit.name);
  const namesakes = level.filter((definition) => definition.name === edit.name && definition.isMember);
  const isCounted = tokens.some(({ text }) => LISTS_MEMBERS.test(text)) && namesakes.some(isEntry);
  return (
    namesakes.length > 1 ||
    isCounted ||
    (namesakes.length > 0 && newCode.includes(name) && !oldCode.includes(name))
  );
}

export async function createEvidenceGatherer(
  change: ComparedChange,
  readCode: ReadCode,
  getProject: () => Promise<Project>,
  kinds: PathKinds,
): Promise<(finding: TestFinding) => Promise<Evidence>> {
  const { versions, sourcePaths, edits } = await readChangedCode(change, readCode, kinds);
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
      (await getFollower())(test.path, test.tokens),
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

  async function follow(finding: TestFinding, test: TestCode): Promise<Reach> {
    const [reached, subjects] = [new Map<SourceEdit, ReachedEdit>(), new Array<Definition>()];
    const onTopic = new Set(allEdits.filter(createTopicMatcher(finding, test)));
    let [steps, count] = [0, 0];
    for await (const level of (await getFollower())(test.path, test.tokens)) {
      if (++steps === 1) subjects.push(...level.filter(({ path }) => kinds.isSource(path)));
      count += level.filter(({ statement }) => statement).length;
      const isNear = steps === 1 || count <= NEAREST_DEFINITIONS;
      const isPastAnEdit = reached.size > 0;
      for (const definition of level.filter(({ path }) => sourcePaths.has(path))) {
        const edit = edits.get(getDefinitionKey(definition));
        if (!edit || reached.has(edit) || !(isNear || onTopic.has(edit))) continue;
        if ((isPastAnEdit && edit.kind === 'added') || canAffect(edit, finding, test, level))
          reached.set(edit, { ...edit, steps });
      }
      // Any edit may explain a new expected value, but only certain ones explain a removal. So that search goes on.
      if (reached.size > 0 && finding.after !== null) break;
      if (count > NEAREST_DEFINITIONS && [...onTopic].every((edit) => reached.has(edit))) break;
    }
    return { reachedEdits: [...reached.values()], subjects };
  }

  return async (finding) => {
    const [tests, reaches] = [await listTests(finding), new Array<Reach>()];
    for (const test of edits.size > 0 ? tests : []) reaches.push(await follow(finding, test));
    const reachedEdits = reaches.flatMap((reach) => reach.reachedEdits);
    const newFile = finding.after === null ? undefined : versions.get(finding.path)?.[1];
    return {
      edits: allEdits,
      reachedEdits,
      editedNames: new Set(reachedEdits.map(({ name }) => name)),
      subjects: reaches.flatMap(({ subjects }) => subjects),
      tokens: tests.flatMap(({ tokens }) => tokens),
      newTokens: newFile ? sliceCheck(findStatementAt(newFile, finding.line)) : [],
      getChecks,
      findRewrittenTest: () => findRewrittenTest(finding),
      findUpgrade: () => findUpgrade(tests),
    };
  };
}
