/**
 * Splits source code in any language into statements, and nests them by their indentation. It knows no grammar, and
 * so works where there is none, or where the parser fails.
 */
import { maskText, type MaskedText } from './mask.js';

/** One or more lines that belong together. The annotations above a declaration are part of it. */
export interface Statement {
  readonly start: number;
  /** Where its own lines end. */
  textEnd: number;
  /** Where the block below it ends. Without a block, this is `textEnd`. */
  end: number;
  readonly indent: number;
  readonly parent: Statement | undefined;
}

export interface CodeText extends MaskedText {
  readonly path: string;
  readonly text: string;
  /** In the order of the file. */
  readonly statements: readonly Statement[];
}

/** Matches a line that closes a block. It counts as a part of that block. */
const CLOSER = /^([)\]}]|(end|fi|done|esac)\b)/;
const STARTS_AS_CONTINUATION = /^(\{$|\??\.\w|->|&&|\|\||[?:+] )/;
const ENDS_UNFINISHED = /(\\|[^=]=|\.|&&|\|\||[^+]\+)$/;
const OPENS_BLOCK = /(\{|\{.*(->|\bin)|\bdo( \|.*\|)?)$/;

const isOnlyAnnotations = (code: string): boolean =>
  /^(@[\w.:]+(\(.*\))?|#?\[.*\])$/s.test(code) && !/\s(fun|func|def|void|class)\s/.test(code);

function countOpenBrackets(line: string): number {
  let count = 0;
  for (let at = 0; at < line.length; at += 1) {
    const character = line[at];
    if (character === '(' || character === '[') count += 1;
    else if (character === ')' || character === ']') count -= 1;
  }
  return count;
}

function splitStatements({ bare }: MaskedText, hasAnnotations: boolean): Statement[] {
  const statements: Statement[] = [];
  let [previousLine, openBrackets, isAnnotation] = ['', 0, false];
  /** Where the last line starts that was not inside brackets. */
  let partStart = 0;
  for (const { 0: written, 1: indentation = '', index } of bare.matchAll(/^([ \t]*)\S.*/gm)) {
    const line = written.trim();
    const indent = indentation.length;
    const end = index + written.trimEnd().length;
    const isCloser = CLOSER.test(line);
    let current = statements.at(-1);
    const isInBrackets =
      openBrackets > 0 && !OPENS_BLOCK.test(previousLine) && (indent > (current?.indent ?? 0) || isCloser);
    const continues =
      isInBrackets ||
      isAnnotation ||
      ENDS_UNFINISHED.test(previousLine.slice(-2)) ||
      STARTS_AS_CONTINUATION.test(line);
    if (!current || !continues) {
      let parent = current;
      while (parent && (parent.indent > indent || (parent.indent === indent && !isCloser)))
        parent = parent.parent;
      current = { start: index + indent, textEnd: end, end, indent, parent };
      statements.push(current);
      openBrackets = 0;
    }
    if (openBrackets === 0) partStart = index + indent;
    openBrackets = Math.max(0, openBrackets + countOpenBrackets(line));
    current.textEnd = end;
    for (let outer: Statement | undefined = current; outer; outer = outer.parent) outer.end = end;
    previousLine = line;
    isAnnotation = hasAnnotations && openBrackets === 0 && isOnlyAnnotations(bare.slice(partStart, end));
  }
  return statements;
}

export function readCodeText(path: string, text: string): CodeText {
  const masked = maskText(path, text);
  // In a shell script, a line in square brackets is a check.
  return { path, text, ...masked, statements: splitStatements(masked, !/\.(sh|bash|bats)$/.test(path)) };
}

/** Finds the statement that an offset is in, or else the last one before it. */
export function findStatement({ statements }: CodeText, offset: number): Statement | undefined {
  let [low, high] = [0, statements.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((statements[middle]?.start ?? 0) <= offset) low = middle;
    else high = middle;
  }
  return statements[low];
}

/** Lists a statement and those around it, innermost first. */
export function listEnclosing<T extends { readonly parent: T | undefined }>(statement: T | undefined): T[] {
  const enclosing: T[] = [];
  for (let outer = statement; outer; outer = outer.parent) enclosing.push(outer);
  return enclosing;
}

/** Returns the statement's own lines, from one of the texts of its file. */
export const getOwnText = (text: string, { start, textEnd }: Statement): string => text.slice(start, textEnd);

/** Returns the statement with the block below it, from one of the texts of its file. */
export const getBlockText = (text: string, { start, end }: Statement): string => text.slice(start, end);

/** Finds the matches of a global pattern that start in code. One may start at the quote that opens a string. */
export function findInCode({ code, bare }: MaskedText, pattern: RegExp): RegExpExecArray[] {
  return [...code.matchAll(pattern)].filter(({ index }) => bare[index] === code[index]);
}
