/**
 * Finds the lines of code in a file, and how deep in brackets each starts. Most lines are never looked at, so they are
 * split into tokens only when they are asked for.
 */
import { getLexer, tokenize, type Lexer, type Token } from './tokens.js';

/** It starts at a token. A string or a comment that spans several lines does not end it. */
export interface Line {
  readonly start: number;
  readonly end: number;
  readonly indent: number;
  /** How many brackets are open at its start. */
  readonly depth: number;
  tokens: readonly Token[] | undefined;
}

export interface ScannedFile {
  readonly text: string;
  readonly lexer: Lexer;
  readonly lines: readonly Line[];
}

/** Returns where a pattern that can match nothing ends, if it is matched at a position. */
function skip(pattern: RegExp, text: string, position: number): number {
  pattern.lastIndex = position;
  pattern.test(text);
  return pattern.lastIndex;
}

export function scanFile(path: string, text: string): ScannedFile {
  const [lexer, lines] = [getLexer(path), new Array<Line>()];
  let depth = 0;
  for (let start = skip(lexer.gap, text, 0); start < text.length;) {
    const depthAtStart = depth;
    let end = skip(lexer.plainCode, text, start);
    for (; end < text.length && text[end] !== '\n'; end = skip(lexer.plainCode, text, end + 1))
      depth += '([{'.includes(text.charAt(end)) ? 1 : -1;
    const indent = start - text.lastIndexOf('\n', start) - 1;
    lines.push({ start, end, indent, depth: depthAtStart, tokens: undefined });
    start = skip(lexer.gap, text, end);
  }
  // If the brackets do not add up, some were read from text such as a heredoc, and only the indentation is used.
  return { text, lexer, lines: depth === 0 ? lines : lines.map((line) => ({ ...line, depth: 0 })) };
}

/** The same line always gives the same objects, so tokens can be compared by identity. */
export function getLineTokens({ text, lexer, lines }: ScannedFile, index: number): readonly Token[] {
  const line = lines[index];
  return line ? (line.tokens ??= tokenize(lexer, text.slice(line.start, line.end))) : [];
}
