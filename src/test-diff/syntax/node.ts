/**
 * The one syntax that every language is lowered to. What `parts` holds:
 *
 *     member    [object]                          call    [callee, ...arguments]
 *     pair      [key, value]                      bind    [target, value]
 *     function  [parameters, body, ...markers]    class   [bases, body, ...markers]
 *     if        [condition, then, else]           loop    [target, source, body]
 *     try       [body, ...catches, finally]       catch   [types, body]
 */
export type Kind =
  | 'text'
  | 'number'
  | 'pattern'
  | 'word'
  | 'name'
  | 'member'
  | 'call'
  | 'list'
  | 'map'
  | 'pair'
  | 'op'
  | 'function'
  | 'class'
  | 'block'
  | 'if'
  | 'loop'
  | 'try'
  | 'catch'
  | 'bind'
  | 'return'
  | 'throw'
  | 'nothing';

/** A node knows no position, so that versions of a file can share the statements they have in common. */
export interface Node {
  readonly kind: Kind;
  /** A literal's value, a name, or an operator. */
  readonly text: string;
  readonly parts: readonly Node[];
  /** As written; empty for a node that was derived. */
  readonly source: string;
  /** In a block: where each part starts, counted from the start of the statement that holds the block. */
  readonly offsets: readonly number[] | undefined;
  /** Kept by `keyOf`, which is asked too often for a weak map. */
  key: string | undefined;
}

const NO_PARTS: readonly Node[] = [];

/** The only maker of nodes, so that all have one shape and none inherits another's key. */
export function node(
  kind: Kind,
  text = '',
  parts = NO_PARTS,
  source = '',
  offsets?: readonly number[],
): Node {
  return { kind, text, parts, source, offsets, key: undefined };
}

export const NOTHING = node('nothing');
export const NULL = node('word', 'null');

export function part(of: Node | undefined, index: number): Node {
  return of?.parts[index] ?? NOTHING;
}

export function withParts(of: Node, parts: readonly Node[]): Node {
  return node(of.kind, of.text, parts, of.source, of.offsets);
}

export function withSource(of: Node, source: string): Node {
  return node(of.kind, of.text, of.parts, source, of.offsets);
}

export const named = (text: string): Node => node('name', text);
export const call = (callee: Node, args: readonly Node[]): Node => node('call', '', [callee, ...args]);
export const not = (operand: Node): Node => node('op', '!', [operand]);
export const pair = (key: Node, value: Node): Node =>
  node('pair', '', [key.kind === 'name' ? node('text', key.text) : key, value]);

const OWN_INSTANCE = new Set(['self', 'this', 'cls']);

/** A field of the test's own instance is a plain name, as it is in the languages that need no `this`. */
export function member(object: Node, name: string): Node {
  const isOwn = object.kind === 'nothing' || (object.kind === 'name' && OWN_INSTANCE.has(object.text));
  return isOwn ? named(name) : node('member', name, [object]);
}

export function isLiteral({ kind }: Node): boolean {
  return kind === 'text' || kind === 'number' || kind === 'pattern' || kind === 'word';
}

export function argumentsOf(of: Node): readonly Node[] {
  return of.kind === 'call' ? of.parts.slice(1) : [];
}

/** The last name of a callee or a marker: `c` in `a.b.c(1)`. */
export function lastName(of: Node): string {
  if (of.kind === 'call') return lastName(part(of, 0));
  return of.kind === 'name' || of.kind === 'member' ? of.text : '';
}

/** The value of a keyword argument or of a map's entry. */
export function entry(among: readonly Node[], ...keys: readonly string[]): Node | undefined {
  return among.find((each) => each.kind === 'pair' && keys.includes(part(each, 0).text))?.parts[1];
}

export interface Link {
  readonly name: string;
  /** Undefined where the link is not called. */
  readonly args: readonly Node[] | undefined;
}

/** `a(1).b.c(2)` as three links. A call of a call, or a root that is not a name, is a link with no name. */
export function chainOf(of: Node): Link[] {
  if (of.kind === 'name') return [{ name: of.text, args: undefined }];
  if (of.kind !== 'member' && of.kind !== 'call') return [{ name: '', args: undefined }];
  const links = chainOf(part(of, 0));
  if (of.kind === 'member') links.push({ name: of.text, args: undefined });
  else links.push({ name: links.at(-1)?.args ? '' : (links.pop()?.name ?? ''), args: argumentsOf(of) });
  return links;
}

export function dottedName(of: Node): string {
  return chainOf(of)
    .map((link) => link.name)
    .join('.');
}

export function someNode(of: Node, holds: (each: Node) => boolean): boolean {
  return holds(of) || of.parts.some((each) => someNode(each, holds));
}
