import { hash } from 'node:crypto';
import { isLiteral, part, type Node } from './node.js';

/** Values that were substituted share nodes, so anything computed by recursion is computed once a node. */
export function perNode<T>(compute: (of: Node) => T): (of: Node) => T {
  const known = new WeakMap<Node, T>();
  return (of) => {
    let value = known.get(of);
    if (value === undefined) known.set(of, (value = compute(of)));
    return value;
  };
}

const LONGEST_KEY = 400;

function keyOfBranch(of: Node): string {
  const parts = of.parts.map(keyOf);
  const key = `${of.kind} ${of.text}(${(of.kind === 'map' ? parts.sort() : parts).join()})`;
  return key.length > LONGEST_KEY ? hash('sha256', key, 'base64') : key;
}

/** Equal for nodes that differ only in layout, comments, quoting or the order of a map. */
export function keyOf(of: Node): string {
  return (of.key ??= of.parts.length === 0 ? `${of.kind}${of.text.length}:${of.text}` : keyOfBranch(of));
}

/** Whether two written nodes have one key. Versions share most statements, so this seldom has to make any. */
export function isSameNode(a: Node | undefined, b: Node | undefined): boolean {
  if (a === b) return true;
  if (!a || !b || a.kind !== b.kind || a.text !== b.text || a.parts.length !== b.parts.length) return false;
  if (a.kind === 'map') return keyOf(a) === keyOf(b);
  return a.parts.every((each, index) => isSameNode(each, b.parts[index]));
}

export function keyOfAll(nodes: readonly Node[]): string {
  return nodes.map(keyOf).join();
}

export function nodesIn(roots: readonly Node[]): Set<Node> {
  const nodes = new Set(roots);
  for (const each of nodes) for (const child of each.parts) nodes.add(child);
  return nodes;
}

/** The names that a node mentions, members included. */
export const namesIn = perNode((of): ReadonlySet<string> => {
  const names = new Set<string>();
  for (const each of nodesIn([of])) if (each.kind === 'name' || each.kind === 'member') names.add(each.text);
  return names;
});

/** The literal values in some nodes, less the keys of maps. */
export function literalsIn(roots: readonly Node[]): Set<string> {
  const nodes = new Set(roots);
  for (const each of nodes) {
    for (const child of each.kind === 'pair' ? [part(each, 1)] : each.parts) nodes.add(child);
  }
  return new Set([...nodes].filter(isLiteral).map((each) => each.text));
}

export const wordsIn = perNode((of): ReadonlySet<string> => new Set([...namesIn(of), ...literalsIn([of])]));

/** The share of two sets that is common to both, from 0 to 1. */
export function overlap<T>(a: ReadonlySet<T>, b: ReadonlySet<T>): number {
  let common = 0;
  for (const each of a) if (b.has(each)) common += 1;
  return common === 0 ? 0 : (2 * common) / (a.size + b.size);
}

export function isSubset<T>(some: Iterable<T>, all: ReadonlySet<T>): boolean {
  return [...some].every((each) => all.has(each));
}
