/** Caches for work that would otherwise be repeated for every test, or for every version of a file. */
import { LRUCache } from 'lru-cache';
import { copyText } from '../../base/copy-text.js';
import type { Node } from './node.js';

/** Runs `compute` once for each node, and keeps the result for as long as the node lives. */
export function cacheByNode<T>(compute: (node: Node) => T): (node: Node) => T {
  const results = new WeakMap<Node, T>();
  return (node) => {
    let result = results.get(node);
    if (result === undefined) results.set(node, (result = compute(node)));
    return result;
  };
}

/** Runs `compute` once for each text, and keeps the results of the latest texts, up to `maxCharacters` of them in all. */
export function cacheByText<T extends {}>(
  maxCharacters: number,
  compute: (text: string) => T,
): (text: string) => T {
  const results = new LRUCache<string, T>({ maxSize: maxCharacters });
  return (text) => {
    let result = results.get(text);
    if (result === undefined) {
      const copy = copyText(text);
      results.set(copy, (result = compute(copy)), { size: copy.length + 1 });
    }
    return result;
  };
}

/** Puts off a computation until its result is first needed, and then keeps the result. */
export function lazy<T extends object>(compute: () => T): () => T {
  let result: T | undefined;
  return () => (result ??= compute());
}
