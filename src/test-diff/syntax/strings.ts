/** Brings the many ways to write a string (escapes, concatenation, templates, format strings) to one form. */
import * as make from './make.js';
import { isOp, NOTHING, type Node } from './node.js';
import { wordMap } from './word-lists.js';

const ESCAPES = wordMap({ n: '\n', t: '\t', r: '\r', '\n': '' });

export function decodeEscapes(text: string): string {
  if (!text.includes('\\') && !text.includes('\r')) return text;
  return text
    .replaceAll('\r\n', '\n')
    .replace(/\\(u[\da-f]{4}|x[\da-f]{2}|[^])/gi, (escape, code: string) => {
      if (code.length > 1) return String.fromCharCode(parseInt(code.slice(1), 16));
      return ESCAPES.get(code) ?? (/\w/.test(code) ? escape : code);
    });
}

/** Joins the pieces of a string into one `text` node, or into a `template` operation if some are expressions. */
export function joinStringPieces(pieces: readonly Node[]): Node {
  if (pieces.length === 1 && pieces[0]?.kind === 'text') return pieces[0];
  const merged: Node[] = [];
  for (const piece of pieces.flatMap((node) => (isOp(node, 'template') ? node.parts : [node]))) {
    const previous = merged.at(-1);
    if (previous?.kind === 'text' && piece.kind === 'text')
      merged.splice(-1, 1, make.text(previous.text + piece.text));
    else merged.push(piece);
  }
  const [first = make.text('')] = merged;
  return merged.length <= 1 && first.kind === 'text' ? first : make.op('template', merged);
}

/**
 * Puts values in the place of `%s`, `%d` and `{}`. `{name}` stands for a variable, as in Rust.
 * Returns undefined unless the format is a literal and has one placeholder for each value.
 */
export function fillFormatString(format: Node, values: readonly Node[]): Node | undefined {
  const unused = [...values];
  // Splitting on a group keeps the placeholders, at the odd positions.
  const filled = format.text.split(/(%[sd]|\{\w*\})/).map((piece, index) => {
    if (index % 2 === 0) return make.text(piece);
    return /^\{[a-z_]/i.test(piece) ? make.name(piece.slice(1, -1)) : (unused.shift() ?? NOTHING);
  });
  if (format.kind !== 'text' || unused.length > 0 || filled.includes(NOTHING)) return undefined;
  return joinStringPieces(filled.filter(({ kind, text }) => kind !== 'text' || text !== ''));
}
