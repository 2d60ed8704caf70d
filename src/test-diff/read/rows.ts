import { lastName, node, part, type Node } from '../syntax/node.js';

const WRAPPERS = new Set([
  'entries',
  'items',
  'enumerate',
  'iter',
  'into_iter',
  'freeze',
  'stream',
  'to_vec',
]);
const BUILDERS = new Set(['of', 'asList', 'vec']);

/** The rows of a table that is written out, or undefined for one that is computed. */
export function rowsOf(table: Node): readonly Node[] | undefined {
  if (table.kind === 'list') return table.parts;
  if (table.kind === 'map')
    return table.parts.map((each) =>
      each.kind === 'pair' ? node('list', '', each.parts, each.source) : each,
    );
  if (table.kind === 'op' && table.text === '+') return table.parts.flatMap((each) => rowsOf(each) ?? [each]);
  if (table.kind === 'member' && WRAPPERS.has(table.text)) return rowsOf(part(table, 0));
  if (table.kind !== 'call') return undefined;
  if (BUILDERS.has(lastName(table))) return table.parts.slice(1);
  if (!WRAPPERS.has(lastName(table))) return undefined;
  return rowsOf(table.parts.length > 1 ? part(table, 1) : part(part(table, 0), 0));
}

/** A row's values by position, or by name where it names them. */
export function cellsOf(row: Node): Map<string, Node> {
  const values =
    row.kind === 'call' ? row.parts.slice(1) : row.kind === 'list' || row.kind === 'map' ? row.parts : [row];
  return new Map(
    values.map((each, index) =>
      each.kind === 'pair' ? [part(each, 0).text, part(each, 1)] : [String(index), each],
    ),
  );
}
