/**
 * Picks out the tests that a change cannot have affected, so that they need not be traced. Most tests are such.
 * A test is unaffected if its own code is the same, and so are its hooks and every definition that they lead to.
 */
import { memoize } from '../../base/memoize.js';
import { findDefinition, listHooks, type Scope, type Test } from '../outline/outline.js';
import { collectNames } from '../syntax/contents.js';
import { isSameNode } from '../syntax/keys.js';
import type { Node } from '../syntax/node.js';
import type { Side } from './side.js';

const areSameNodes = (a: readonly Node[], b: readonly Node[]): boolean =>
  a.length === b.length && a.every((node, index) => isSameNode(node, b[index]));

function listOwnNodes({ declaration, tables, skipMarkers }: Test): Node[] {
  const asserted = (declaration.assertions ?? []).flatMap(({ subject, expected }) => [subject, ...expected]);
  const [rows, conditions] = [
    tables.map((table) => table.rows),
    skipMarkers.map((marker) => marker.condition),
  ];
  return [declaration.body, ...rows, ...conditions, ...asserted];
}

/** Whether a test's own code is the same, apart from layout and comments. */
export const isWrittenTheSame = (before: Test, after: Test): boolean =>
  areSameNodes(listOwnNodes(before), listOwnNodes(after));

/** Finds whatever a name could stand for: a definition in scope, a Go method, or a definition in another file. */
function lookUp(side: Side, scope: Scope, name: string): Node | undefined {
  const inScope = findDefinition(scope, name) ?? findDefinition(scope, `.${name}`);
  return (inScope ?? side.findPossibleDefinition(name, scope.file))?.value;
}

type HasSameDependencies = (nodes: readonly Node[]) => boolean;

/** Returns a function that says whether code would run with the same hooks and definitions in two scopes. */
function compareScopes(
  before: Side,
  oldScope: Scope,
  after: Side,
  newScope: Scope,
  definedNames: ReadonlySet<string>,
): HasSameDependencies {
  const unchangedNames = new Set<string>();
  const hasSameDependencies: HasSameDependencies = (nodes) => {
    const names = new Set<string>();
    function addNames(node: Node): void {
      for (const name of collectNames(node))
        if (definedNames.has(name) && !unchangedNames.has(name)) names.add(name);
    }
    nodes.forEach(addNames);
    // The loop also visits the names that are added to the set on the way.
    for (const name of names) {
      const value = lookUp(before, oldScope, name);
      if (!isSameNode(value, lookUp(after, newScope, name))) return false;
      if (value) addNames(value);
    }
    for (const name of names) unchangedNames.add(name);
    return true;
  };
  const listHookBodies = (scope: Scope): Node[] => listHooks(scope).map(({ value }) => value);
  const hooks = listHookBodies(oldScope);
  const areHooksSame = areSameNodes(hooks, listHookBodies(newScope)) && hasSameDependencies(hooks);
  return areHooksSame ? hasSameDependencies : () => false;
}

export function createUnaffectedPredicate(
  before: Side,
  after: Side,
): (oldTest: Test, newTest: Test) => boolean {
  // Most names come from imports and libraries, and need not be looked up.
  const definedNames = new Set<string>();
  for (const { definitions } of [...before.outlines, ...after.outlines])
    for (const { name } of definitions) definedNames.add(name).add(name.replace(/^\./, ''));
  // The tests of a suite share a scope, so each pair of scopes is compared once.
  const getComparison = memoize((oldScope: Scope) =>
    memoize((newScope: Scope) => compareScopes(before, oldScope, after, newScope, definedNames)),
  );
  return (oldTest, newTest) =>
    isWrittenTheSame(oldTest, newTest) && getComparison(oldTest.scope)(newTest.scope)(listOwnNodes(oldTest));
}
