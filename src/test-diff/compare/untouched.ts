import { definitionIn, hooksOf, type Scope, type Test } from '../read/outline.js';
import { keyOf, namesIn } from '../syntax/keys.js';
import type { Node } from '../syntax/node.js';
import type { Side } from './side.js';

const isSame = (a: Node | undefined, b: Node | undefined): boolean =>
  a === b || (!!a && !!b && keyOf(a) === keyOf(b));
const areSame = (a: readonly Node[], b: readonly Node[]): boolean =>
  a.length === b.length && a.every((each, index) => isSame(each, b[index]));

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
        a.definitions.size === b.definitions.size &&
        [...a.definitions].every(([name, { value }]) => isSame(value, b.definitions.get(name)?.value)));
    known.set(b, verdict);
    return verdict;
  }

  const lookUp = (side: Side, { scope }: Test, name: string): Node | undefined =>
    (definitionIn(scope, name) ?? definitionIn(scope, `.${name}`) ?? side.exported(name, scope.file))?.value;

  return (old, now) => {
    const hooks = hooksOf(old.scope).map((hook) => hook.value);
    if (
      !isWrittenTheSame(old, now) ||
      !areSame(
        hooks,
        hooksOf(now.scope).map((hook) => hook.value),
      )
    )
      return false;
    if (isAlone && isSameScope(old.scope, now.scope)) return true;
    const names = new Set([...ownNodes(old), ...hooks].flatMap((each) => [...namesIn(each)]));
    for (const name of names) {
      const value = lookUp(before, old, name);
      if (!isSame(value, lookUp(after, now, name))) return false;
      if (value) for (const inner of namesIn(value)) names.add(inner);
    }
    return true;
  };
}
