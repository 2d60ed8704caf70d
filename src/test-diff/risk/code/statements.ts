/** Nests the lines of a file by their brackets and indentation. That is enough to find functions and tests. */
import { listEnclosing } from '../../text/statements.js';
import { getLineCode, scanFile, type ScannedFile } from './lines.js';
import { toShape, type Token } from './tokens.js';

/** Deeper lines are not told apart. This bounds every walk of the tree. */
const MAX_NESTING = 60;
const DECORATOR = /^(@ (?!\w+ (=|<|\| \|)|interface )|# \[|\[ [A-Z])/;
const CONTINUATION = /[)\]{}]|(end|else|elif|elsif|except|finally|rescue|ensure|where)\b/y;

/** A line such as `}` or `else {` belongs to the statement above it, and so do the lines that follow it. */
function isContinuation({ text, starts }: ScannedFile, line: number): boolean {
  CONTINUATION.lastIndex = starts[line] ?? 0;
  return CONTINUATION.test(text);
}

function isInside(file: ScannedFile, line: number, outer: number): boolean {
  const { depths, indents } = file;
  const deeper = (depths[line] ?? 0) - (depths[outer] ?? 0) || (indents[line] ?? 0) - (indents[outer] ?? 0);
  return deeper > 0 || (deeper === 0 && isContinuation(file, line));
}

const NO_STATEMENTS: readonly Statement[] = [];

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
    return getLineCode(this.#file, this.#range.head).tokens;
  }

  /** Returns `toShape` of its first line, or of the first `count` tokens of that. */
  getShape(count = Infinity): string {
    const { tokens, shape } = getLineCode(this.#file, this.#range.head);
    return tokens.length > count ? toShape(tokens, count) : shape;
  }

  get children(): readonly Statement[] {
    return (this.#children ??= this.#hasRoomForChildren() ? this.#listChildren() : NO_STATEMENTS);
  }

  /** Where it starts in the text of its file. */
  get start(): number {
    return this.#file.starts[this.#range.first] ?? 0;
  }

  get end(): number {
    return this.#file.ends[this.#range.end - 1] ?? 0;
  }

  get text(): string {
    return this.#file.text.slice(this.start, this.end);
  }

  /** Returns its tokens, from its decorators to its closing bracket, or only as many lines as give `count` of them. */
  getTokens(count = Infinity): readonly Token[] {
    return this.#addTokens([], this.#range.first, this.#range.end, count);
  }

  /** Returns its tokens up to its first child. */
  getOpeningTokens(): readonly Token[] {
    const [child] = this.children;
    return this.#addTokens([], this.#range.first, child ? child.#range.first : this.#range.end);
  }

  /** Returns the tokens of the decorators and attributes above its first line. */
  getDecoratorTokens(): readonly Token[] {
    return this.#addTokens([], this.#range.first, this.#range.head);
  }

  /** Returns its tokens without those of some statements in it, which must be in the order of the file. */
  getTokensWithout(omitted: readonly Statement[]): readonly Token[] {
    const tokens: Token[] = [];
    let start = this.#range.first;
    for (const statement of omitted) {
      this.#addTokens(tokens, start, statement.#range.first);
      start = Math.max(start, statement.#range.end);
    }
    return this.#addTokens(tokens, start, this.#range.end);
  }

  /** Adds the tokens of the lines from `start` up to `end`, until there are `count` or more. */
  #addTokens(tokens: Token[], start: number, end: number, count = Infinity): Token[] {
    for (let index = start; index < end && tokens.length < count; index++)
      for (const token of getLineCode(this.#file, index).tokens) tokens.push(token);
    return tokens;
  }

  #hasRoomForChildren(): boolean {
    return this.#range.end > this.#range.head + 1 && listEnclosing<Statement>(this).length <= MAX_NESTING;
  }

  #listChildren(): Statement[] {
    const [file, children] = [this.#file, new Array<Statement>()];
    let followsDecorator = false;
    for (let head = this.#range.head + 1, end = head + 1; head < this.#range.end; head = end++) {
      const [start, continues] = [file.starts[head] ?? 0, isContinuation(file, head)];
      while (!continues && end < this.#range.end && isInside(file, end, head)) end++;
      const above = followsDecorator && !continues ? children.pop() : undefined;
      const child = new Statement(file, { first: above ? above.#range.first : head, head, end }, this);
      // A line that only closes brackets is no statement.
      if (!continues || ((file.ends[head] ?? 0) - start > 2 && child.head.length > 2)) children.push(child);
      followsDecorator = '@#['.includes(file.text.charAt(start)) && isDecorator(child);
    }
    // The copy has no spare room, which an array that was pushed to has.
    return children.slice();
  }
}

export function parseStatements(path: string, text: string): Statement {
  const file = scanFile(path, text);
  return new Statement(file, { first: 0, head: -1, end: file.starts.length }, undefined);
}

/** A line that holds a decorator and also the start of what it decorates is no mere decorator. */
function isDecorator(statement: Statement): boolean {
  const shape = statement.getShape();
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
