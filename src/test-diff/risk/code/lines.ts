/**
 * Finds the lines of code in a file, and how deep in brackets each starts. Most lines are never looked at, so they are
 * split into tokens only when they are asked for.
 */
import { memoize } from '../../../base/memoize.js';
import { cacheByText } from '../../syntax/cache.js';
import { getLexer, tokenize, toShape, type Lexer, type Token } from './tokens.js';

interface LineCode {
  readonly tokens: readonly Token[];
  /** The result of `toShape` for all its tokens. */
  readonly shape: string;
}

/**
 * Each list has one entry for each line. A line starts at a token, and a string or a comment that spans several lines
 * does not end it. There is no object for a line, because a backtest keeps hundreds of thousands.
 */
export interface ScannedFile {
  readonly text: string;
  readonly lexer: Lexer;
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  readonly indents: Int32Array;
  /** How many brackets are open at its start. */
  readonly depths: Int32Array;
  /** It is filled in by `getLineCode`. */
  readonly code: (LineCode | undefined)[];
}

/** Returns where a pattern that can match nothing ends, if it is matched at a position. */
function skip(pattern: RegExp, text: string, position: number): number {
  pattern.lastIndex = position;
  pattern.test(text);
  return pattern.lastIndex;
}

export function scanFile(path: string, text: string): ScannedFile {
  const lexer = getLexer(path);
  const [starts, ends, depths]: [number[], number[], number[]] = [[], [], []];
  let depth = 0;
  for (let start = skip(lexer.gap, text, 0); start < text.length;) {
    starts.push(start);
    depths.push(depth);
    let end = skip(lexer.plainCode, text, start);
    for (; end < text.length && text[end] !== '\n'; end = skip(lexer.plainCode, text, end + 1))
      depth += '([{'.includes(text.charAt(end)) ? 1 : -1;
    ends.push(end);
    start = skip(lexer.gap, text, end);
  }
  return {
    text,
    lexer,
    starts: new Int32Array(starts),
    ends: new Int32Array(ends),
    indents: new Int32Array(starts.map((start) => start - text.lastIndexOf('\n', start) - 1)),
    // If the brackets do not add up, some were read from text such as a heredoc, and only the indentation is used.
    depths: new Int32Array(depth === 0 ? depths : depths.fill(0)),
    code: starts.map(() => undefined),
  };
}

/** Distinct lines are cached for up to this many characters in each language. */
const CACHED_CHARACTERS = 1_000_000;

/** Two versions of a file have nearly all their lines in common, so each distinct line is read once. */
const getLineReader = memoize((lexer: Lexer) =>
  cacheByText(CACHED_CHARACTERS, (text): LineCode => {
    // The copy has no spare room, which an array that was pushed to has.
    const tokens = tokenize(lexer, text).slice();
    return { tokens, shape: toShape(tokens) };
  }),
);

const NO_CODE: LineCode = { tokens: [], shape: '' };

export function getLineCode({ text, lexer, starts, ends, code }: ScannedFile, line: number): LineCode {
  if (line < 0 || line >= starts.length) return NO_CODE;
  return (code[line] ??= getLineReader(lexer)(text.slice(starts[line], ends[line])));
}
