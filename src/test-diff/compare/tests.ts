import type { Definition, Test } from '../read/outline.js';
import { keyOf, overlap, wordsIn } from '../syntax/keys.js';
import { part, type Node } from '../syntax/node.js';
import { compareChecks, pairChecks } from './checks.js';
import { gainsOf } from './gains.js';
import { compareFocus, compareSkips } from './markers.js';
import { pairByKey, pairByScore, pairing, type Pairing } from './pairing.js';
import { report, type Suspicion } from './report.js';
import { compareRows } from './rows.js';
import type { Side } from './side.js';
import { isWrittenTheSame, untouchedIn } from './untouched.js';

const pathOf = (test: Test): string => test.scope.file.path;
const bodyOf = ({ declaration: { body } }: Test): Node => (body.kind === 'function' ? part(body, 1) : body);
const titleWords = (test: Test): Set<string> =>
  new Set(
    test.title
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\d]+/gu),
  );

function pairTests(before: readonly Test[], after: readonly Test[]): Pairing<Test> {
  const state = pairing(before, after);
  const counts = new Map<string, number>();
  for (const test of [...before, ...after]) counts.set(test.name, (counts.get(test.name) ?? 0) + 1);
  pairByKey(state, (test) =>
    (counts.get(test.name) ?? 0) <= 2
      ? `${pathOf(test)} ${test.name}`
      : `${pathOf(test)} ${test.name} ${keyOf(bodyOf(test))}`,
  );
  pairByKey(state, (test) => `${test.title} ${keyOf(bodyOf(test))}`);
  pairByScore(state, 1, (a, b) =>
    a.name === b.name && pathOf(a) === pathOf(b) ? 1 + overlap(wordsIn(bodyOf(a)), wordsIn(bodyOf(b))) : 0,
  );
  pairByKey(state, (test) => keyOf(bodyOf(test)));
  const titles = new Map([...state.lost, ...state.gained].map((test) => [test, titleWords(test)]));
  pairByScore(state, 0.62, (a, b) => {
    if (a.scope.file.language !== b.scope.file.language) return 0;
    const title = a.title === b.title ? 1.3 : overlap(titles.get(a) ?? new Set(), titles.get(b) ?? new Set());
    return (
      0.7 * overlap(wordsIn(bodyOf(a)), wordsIn(bodyOf(b))) +
      0.3 * title +
      (pathOf(a) === pathOf(b) ? 0.03 : 0)
    );
  });
  return state;
}

/** Helpers that no changed test calls are compared as tests of their own, since unchanged tests may call them. */
function pairHelpers(before: Side, after: Side, followed: ReadonlySet<Node>): [Test, Test][] {
  const helpersOf = ({ outlines }: Side): Definition[] =>
    outlines.flatMap(({ definitions, top }) =>
      definitions.filter(
        ({ value, scope }) => value.kind === 'function' && (scope === top || scope.parent === top),
      ),
    );
  const asTest = ({ name, value, offset, scope }: Definition): Test => ({
    title: name,
    name: name.replace(/^\./, ''),
    offset,
    scope: { ...scope, hooks: [] },
    markers: [],
    tables: [],
    declaration: { role: 'hook', title: name, body: value },
  });
  const state = pairing(helpersOf(before), helpersOf(after));
  pairByKey(state, ({ scope, name, value }) => `${scope.file.path} ${name} ${keyOf(value)}`);
  const unchanged = state.pairs.length;
  pairByKey(state, ({ scope, name }) => `${scope.file.path} ${name}`);
  return state.pairs
    .slice(unchanged)
    .filter(([old]) => !followed.has(old.value))
    .map(([old, now]) => [asTest(old), asTest(now)]);
}

export interface Comparison {
  readonly suspicions: readonly Suspicion[];
  readonly editsExistingTests: boolean;
}

/** `isHidden` says whether a test that went from one file to another has left the runner's sight. */
export function compareTests(
  before: Side,
  after: Side,
  isHidden: (from: string, to: string) => boolean,
): Comparison {
  const tests = pairTests(before.tests, after.tests);
  const hidden = tests.pairs.filter(([old, now]) => isHidden(pathOf(old), pathOf(now))).map(([old]) => old);
  const isUntouched = untouchedIn(before, after);
  const touched = tests.pairs.filter(
    ([old, now]) => !isHidden(pathOf(old), pathOf(now)) && !isUntouched(old, now),
  );
  const followed = new Set(touched.flatMap(([old]) => [...before.factsOf(old).helpers]));
  const changed = [...touched, ...pairHelpers(before, after, followed)].map(([old, now]) => {
    const facts = { before: before.factsOf(old), after: after.factsOf(now) };
    return {
      name: now.name,
      ...facts,
      checks: pairChecks(facts.before.checks, facts.after.checks),
      isHelper: now.declaration.role === 'hook',
    };
  });
  const gains = gainsOf(changed, () => [...tests.gained].map((test) => after.factsOf(test)));
  const survivors = new Set(tests.pairs.map(([old]) => `${pathOf(old)} ${old.name}`));
  // A test that only groups subtests lives on in them.
  const isEmptyParent = (test: Test): boolean =>
    before.factsOf(test).checks.length === 0 &&
    [...survivors].some((name) => name.startsWith(`${pathOf(test)} ${test.name} > `));
  const deleted = [
    ...hidden,
    ...[...tests.lost].filter((test) => !gains.hasTest(before.factsOf(test)) && !isEmptyParent(test)),
  ];

  const suspicions = [
    ...deleted.map((test) =>
      report(
        'test-deleted',
        test.name,
        { file: test.scope.file, offset: test.offset, source: test.title },
        undefined,
      ),
    ),
    ...compareFocus(before.outlines, after.outlines),
    ...changed.flatMap((each) => [
      ...compareSkips(
        each.name,
        each.before,
        each.isHelper
          ? { ...each.after, skips: each.after.skips.filter((skip) => !skip.silent) }
          : each.after,
      ),
      ...compareChecks(each, gains.hasCheck),
      ...compareRows(each.name, each.before, each.after, gains.hasRow),
    ]),
  ];
  const isEdited =
    tests.lost.size > 0 ||
    tests.pairs.some(([old, now]) => old.title !== now.title) ||
    touched.some(([old, now]) => !isWrittenTheSame(old, now));
  return { suspicions, editsExistingTests: isEdited };
}
