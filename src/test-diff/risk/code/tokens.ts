/** Splits code of any common language into tokens, without its comments and layout. It needs no grammar. */
import { cacheByText } from '../../syntax/cache.js';

/** Equal tokens may be one object, so a token does not tell where it stands. */
export interface Token {
  readonly kind: 'name' | 'string' | 'number' | 'sign';
  /** For a string, this is what stands between its quotes. */
  readonly text: string;
}

/** The patterns by which the code of one language is read. */
export interface Lexer {
  /** Matches a token or a comment. */
  readonly token: RegExp;
  /** Matches at a position, up to the next token. */
  readonly gap: RegExp;
  /** Matches at a position, up to the next bracket or line break that is outside strings and comments. */
  readonly plainCode: RegExp;
}

const HASH_COMMENT = String.raw`#.*`;
const SLASH_COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$(?![^]))`;
const LONG_STRING = String.raw`"""[^]*?(?:"""|$(?![^]))|'''[^]*?(?:'''|$(?![^]))`;
const quote = (mark: string, excluded = String.raw`\n`): string =>
  String.raw`${mark}(?:\\[^]|[^\\${mark}${excluded}])*${mark}?`;
const SHORT_STRING = `${quote('"')}|${quote("'")}`;
/** A slash starts a regular expression only where a value can start. */
const PATTERN = String.raw`(?<=(?:[=(,:!&|?~]|return) ?)/(?:\\.|\[(?:\\.|[^\]\\\n]){0,200}\]|[^/\\[\n]){1,500}/`;
/** A template may hold another between braces. */
const TEMPLATE = String.raw`\x60(?:\\[^]|\$\{(?:[^{}\x60]|\{[^{}]*\}|\x60[^\x60]*\x60){0,2000}\}|[^\\\x60])*\x60?`;
const RUST_STRING = String.raw`(?<=\br)#+"[^]*?(?:"#+|$(?![^]))|${quote('"', '')}|'(?:\\.[^'\n]{0,8}|[^'\\\n])'`;

const createLexer = (comment: string, string: string): Lexer => ({
  token: new RegExp(String.raw`(${comment})|(${string})|\d\w*(?:\.\d\w*)*|[\p{L}_$][\p{L}\p{N}_$]*|\S`, 'gu'),
  gap: new RegExp(String.raw`(?:\s+|${comment})*`, 'y'),
  plainCode: new RegExp(String.raw`(?:[\w \t.,:]+|${comment}|${string}|[^\n()[\]{}])*`, 'y'),
});

const LEXERS: readonly (readonly [paths: RegExp, lexer: Lexer])[] = [
  [
    /\.(pyi?|sh|bash|bats|exs?|pl|pm|r|jl|ya?ml|toml)$|\/[^./]+$/i,
    createLexer(HASH_COMMENT, `${LONG_STRING}|${SHORT_STRING}`),
  ],
  [
    /\.(rb|rake|cr)$/,
    createLexer(String.raw`${HASH_COMMENT}|(?<=\n)=begin[^]*?(?:\n=end|$)`, `${SHORT_STRING}|${PATTERN}`),
  ],
  [/\.php$/, createLexer(String.raw`${SLASH_COMMENT}|#(?!\[).*`, SHORT_STRING)],
  [/\.rs$/, createLexer(SLASH_COMMENT, RUST_STRING)],
  [/\.go$/, createLexer(SLASH_COMMENT, `${SHORT_STRING}|\`[^\`]*\`?`)],
  [/\.([cm]?[jt]sx?|vue|svelte)$/, createLexer(SLASH_COMMENT, `${SHORT_STRING}|${TEMPLATE}|${PATTERN}`)],
];
const DEFAULT_LEXER = createLexer(SLASH_COMMENT, `${LONG_STRING}|${SHORT_STRING}`);

const QUOTES = /^(?:#+"|"""|'''|["'`/])|(?:"#+|"""|'''|["'`/])$/g;

export const getLexer = (path: string): Lexer =>
  LEXERS.find(([paths]) => paths.test(path))?.[1] ?? DEFAULT_LEXER;

/** Most names and signs occur thousands of times, and an object for each occurrence would fill the heap. */
const getSharedToken = cacheByText(500_000, (text): Token => {
  const kind = /^\d/.test(text) ? 'number' : /^[\p{L}_$]/u.test(text) ? 'name' : 'sign';
  return { kind, text };
});

export function tokenize({ token: pattern }: Lexer, text: string): Token[] {
  const tokens: Token[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { 0: written, 1: comment, 2: string } = match;
    if (string) tokens.push({ kind: 'string', text: string.replace(QUOTES, '').replaceAll('\r', '') });
    else if (comment === undefined) tokens.push(getSharedToken(written));
  }
  return tokens;
}

export const isSign = (token: Token | undefined, signs: string): boolean =>
  token?.kind === 'sign' && signs.includes(token.text);

export const listWords = (text: string): string[] => text.match(/[\p{L}\p{N}_]+(?:\.\d+)*/gu) ?? [];

/** Lists the names that code uses, including those between braces in a string, which may be interpolated. */
export function listNames(tokens: readonly Token[]): string[] {
  const names: string[] = [];
  for (const { kind, text } of tokens) {
    if (kind === 'name') names.push(text);
    else if (kind === 'string' && text.includes('{'))
      for (const word of listWords(text.match(/\{[^{}]*\}/g)?.join() ?? '')) names.push(word);
  }
  return names;
}

/** Lists the words of the strings, and the numbers. */
export function listLiteralWords(tokens: readonly Token[]): string[] {
  return tokens
    .filter(({ kind }) => kind === 'string' || kind === 'number')
    .flatMap(({ text }) => listWords(text));
}

/**
 * Writes the first `count` tokens on one line, with each string as `"`, so that a regular expression can match their
 * shape.
 */
export function toShape(tokens: readonly Token[], count = Infinity): string {
  const first = tokens.length > count ? tokens.slice(0, count) : tokens;
  return first.map(({ kind, text }) => (kind === 'string' ? '"' : text)).join(' ');
}
