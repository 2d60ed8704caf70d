import { definitionIn, hooksOf, type Definition, type Scope, type Test } from '../read/outline.js';
import { isSameNode, namesIn } from '../syntax/keys.js';
import type { Node } from '../syntax/node.js';
import type { Side } from './side.js';

const areSame = (a: readonly Node[], b: readonly Node[]): boolean =>
  a.length === b.length && a.every((each, index) => isSameNode(each, b[index]));

const valuesOf = (definitions: readonly Definition[]): Node[] => definitions.map(({ value }) => value);

function ownNodes({ declaration, tables, markers }: Test): Node[] {
  const claimed = (declaration.claims ?? []).flatMap((claim) => [claim.subject, ...claim.expected]);
  return [
    declaration.body,
    ...tables.map((table) => table.rows),
    ...markers.map((marker) => marker.condition),
    ...claimed,
  ];
}

export function isWrittenTheSame(before: Test, after: Test): boolean {
  const isPlain = ({ tables, markers }: Test): boolean => tables.length === 0 && markers.length === 0;
  if (before.declaration === after.declaration && isPlain(before) && isPlain(after)) return true;
  return areSame(ownNodes(before), ownNodes(after));
}

/** Tells the tests that a change cannot have affected, which is most of them, without walking them. */
export function untouchedIn(before: Side, after: Side): (old: Test, now: Test) => boolean {
  const sameScopes = new Map<Scope, Map<Scope, boolean>>();
  const isAlone = before.outlines.length <= 1 && after.outlines.length <= 1;

  function isSameScope(a: Scope | undefined, b: Scope | undefined): boolean {
    if (!a || !b) return a === b;
    const known = sameScopes.get(a) ?? new Map<Scope, boolean>();
    sameScopes.set(a, known);
    const verdict =
      known.get(b) ??
      (isSameScope(a.parent, b.parent) &&
        areSame(valuesOf(a.hooks), valuesOf(b.hooks)) &&
        a.definitions.size === b.definitions.size &&
        [...a.definitions].every(([name, { value }]) => isSameNode(value, b.definitions.get(name)?.value)));
    known.set(b, verdict);
    return verdict;
  }

  const lookUp = (side: Side, { scope }: Test, name: string): Node | undefined =>
    (definitionIn(scope, name) ?? definitionIn(scope, `.${name}`) ?? side.exported(name, scope.file))?.value;

  return (old, now) => {
    if (!isWrittenTheSame(old, now)) return false;
    if (isAlone && isSameScope(old.scope, now.scope)) return true;
    const hooks = valuesOf(hooksOf(old.scope));
    if (!areSame(hooks, valuesOf(hooksOf(now.scope)))) return false;
    const names = new Set<string>();
    for (const each of [...ownNodes(old), ...hooks]) for (const name of namesIn(each)) names.add(name);
    for (const name of names) {
      const value = lookUp(before, old, name);
      if (!isSameNode(value, lookUp(after, now, name))) return false;
      if (value) for (const inner of namesIn(value)) names.add(inner);
    }
    return true;
  };
}
