/** Nests the lines of a file by their brackets and indentation. That is enough to find functions and tests. */
import { getLineTokens, scanFile, type Line, type ScannedFile } from './lines.js';
import { toShape, type Token } from './tokens.js';

/** Deeper lines are not told apart. This bounds every walk of the tree. */
const MAX_NESTING = 60;
const DECORATOR = /^(@ (?!\w+ (=|<|\| \|)|interface )|# \[|\[ [A-Z])/;
const CONTINUATION = /[)\]{}]|(end|else|elif|elsif|except|finally|rescue|ensure|where)\b/y;

/** A line such as `}` or `else {` belongs to the statement above it, and so do the lines that follow it. */
function isContinuation({ text }: ScannedFile, { start }: Line): boolean {
  CONTINUATION.lastIndex = start;
  return CONTINUATION.test(text);
}

function isInside(file: ScannedFile, line: Line | undefined, outer: Line): boolean {
  if (line?.depth !== outer.depth) return !!line && line.depth > outer.depth;
  return line.indent > outer.indent || (line.indent === outer.indent && isContinuation(file, line));
}

/** Positions in the list of a file's lines. Decorators and attributes stand between `first` and `head`. */
interface LineRange {
  readonly first: number;
  readonly head: number;
  readonly end: number;
}

/**
 * A line, with the lines that are nested under it. The root stands for the file, and has no line of its own. Its tokens
 * and its children are worked out when they are first asked for.
 */
export class Statement {
  readonly parent: Statement | undefined;
  readonly #file: ScannedFile;
  readonly #range: LineRange;
  #children: readonly Statement[] | undefined;

  constructor(file: ScannedFile, range: LineRange, parent: Statement | undefined) {
    this.#file = file;
    this.#range = range;
    this.parent = parent;
  }

  /** The tokens of its first line, without the decorators and attributes above that. */
  get head(): readonly Token[] {
    return getLineTokens(this.#file, this.#range.head);
  }

  get children(): readonly Statement[] {
    return (this.#children ??= listAncestors(this).length > MAX_NESTING ? [] : this.#listChildren());
  }

  /** Where it starts in the text of its file. */
  get start(): number {
    return this.#file.lines[this.#range.first]?.start ?? 0;
  }

  get end(): number {
    return this.#file.lines[this.#range.end - 1]?.end ?? 0;
  }

  get text(): string {
    return this.#file.text.slice(this.start, this.end);
  }

  /** Returns its tokens, from its decorators to its closing bracket, or only as many lines as give `count` of them. */
  getTokens(count = Infinity): readonly Token[] {
    return this.#listTokens(this.#range.end, count);
  }

  /** Returns its tokens up to its first child. */
  getOpeningTokens(): readonly Token[] {
    const [child] = this.children;
    return this.#listTokens(child ? child.#range.first : this.#range.end, Infinity);
  }

  #listTokens(end: number, count: number): Token[] {
    const tokens: Token[] = [];
    for (let index = this.#range.first; index < end && tokens.length < count; index++)
      for (const token of getLineTokens(this.#file, index)) tokens.push(token);
    return tokens;
  }

  #listChildren(): Statement[] {
    const [file, children] = [this.#file, new Array<Statement>()];
    let followsDecorator = false;
    for (let head = this.#range.head + 1, end = head + 1; head < this.#range.end; head = end++) {
      const line = file.lines[head];
      if (!line) break;
      const continues = isContinuation(file, line);
      while (!continues && end < this.#range.end && isInside(file, file.lines[end], line)) end++;
      const above = followsDecorator && !continues ? children.pop() : undefined;
      const child = new Statement(file, { first: above ? above.#range.first : head, head, end }, this);
      // A line that only closes brackets is no statement.
      if (!continues || (line.end - line.start > 2 && child.head.length > 2)) children.push(child);
      followsDecorator = '@#['.includes(file.text.charAt(line.start)) && isDecorator(child);
    }
    return children;
  }
}

export function parseStatements(path: string, text: string): Statement {
  const file = scanFile(path, text);
  return new Statement(file, { first: 0, head: -1, end: file.lines.length }, undefined);
}

/** A line that holds a decorator and also the start of what it decorates is no mere decorator. */
function isDecorator({ head }: Statement): boolean {
  const shape = toShape(head);
  return (
    DECORATOR.test(shape) &&
    /^(@ \w+( \. \w+)*( \(.*)?|(# )?\[ .*)$/.test(shape) &&
    !/(\) .*\w.* \{|;)$/.test(shape)
  );
}

/** Lists a statement and all those under it, in the order of the file. */
export function listStatements(statement: Statement): Statement[] {
  const all: Statement[] = [];
  function add(each: Statement): void {
    all.push(each);
    each.children.forEach(add);
  }
  add(statement);
  return all;
}

/** Lists a statement and those around it, from the inside out. The last is the root. */
export function listAncestors(statement: Statement | undefined): Statement[] {
  return statement ? [statement, ...listAncestors(statement.parent)] : [];
}

/** Finds the innermost statement that holds a line, which is counted from 1. */
export function findStatementAt({ root, text }: { root: Statement; text: string }, line: number): Statement {
  const lineEnd = text.split('\n', line).join('\n').length;
  const lineStart = text.lastIndexOf('\n', lineEnd - 1) + 1;
  const descend = (outer: Statement): Statement => {
    const inner = outer.children.findLast(({ start }) => start <= lineEnd);
    return inner && inner.end >= lineStart ? descend(inner) : outer;
  };
  return descend(root);
}
