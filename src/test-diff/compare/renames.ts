import { keyOf } from '../syntax/keys.js';
import { part, type Node } from '../syntax/node.js';
import type { Rename } from './report.js';

/** The renamings that turn some values into others, or undefined if they differ in more than names. */
export function renamesBetween(before: readonly Node[], after: readonly Node[]): Rename[] | undefined {
  const renames: Rename[] = [];
  const seen = new Set<Node>();
  const isName = ({ kind }: Node): boolean => kind === 'name' || kind === 'member';

  function agree(old: Node, now: Node): boolean {
    if (keyOf(old) === keyOf(now) || seen.has(old)) return true;
    if (old.parts.length > 0) seen.add(old);
    if (isName(old) && isName(now)) {
      if (old.text !== now.text) renames.push([old.text, now.text]);
      // A name may gain, lose or change the module that qualifies it.
      const isQualifier = (of: Node): boolean =>
        of.kind === 'nothing' || (isName(of) && isQualifier(part(of, 0)));
      return (isQualifier(part(old, 0)) && isQualifier(part(now, 0))) || agree(part(old, 0), part(now, 0));
    }
    if (old.kind !== now.kind || old.text !== now.text || old.parts.length !== now.parts.length) return false;
    if (old.kind === 'pair' && part(old, 0).source === '' && part(old, 0).text !== part(now, 0).text) {
      renames.push([part(old, 0).text, part(now, 0).text]);
      return agree(part(old, 1), part(now, 1));
    }
    return old.parts.every((each, index) => agree(each, part(now, index)));
  }

  return before.length === after.length &&
    before.every((each, index) => after[index] && agree(each, after[index]))
    ? renames
    : undefined;
}

/** Whether some file that the change touches has lost the old name altogether, and gained the new one. */
export function isRenamed(
  [from, to]: Rename,
  files: readonly { readonly before: string; readonly after: string }[],
): boolean {
  const has = (text: string, name: string): boolean =>
    /^\w+$/.test(name) && new RegExp(`\\b${name}\\b`).test(text);
  return (
    files.some(({ before, after }) => has(before, from) && !has(after, from)) &&
    files.some(({ before, after }) => has(after, to) && !has(before, to))
  );
}
