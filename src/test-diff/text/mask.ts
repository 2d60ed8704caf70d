/**
 * Blanks the comments and strings of source code in any language, so that a pattern finds only real code. It knows no
 * grammar. Most strings end with their line, so a stray quote misleads it for one line at most.
 */

/** Both texts have the length of the original, so an offset means the same place in all three. */
export interface MaskedText {
  /** The text with its comments blanked. */
  readonly code: string;
  /** The same, with all between the quotes of each string blanked too, line breaks included. */
  readonly bare: string;
}

const SLASH_COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$)/;
const HASH_COMMENT = /(?<![$\w{\\?])#(?![[{]).*/;

const TRIPLE_QUOTED = /"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)/;
const DOUBLE_QUOTED = /"[^"\\\n]*(?:\\[^][^"\\\n]*)*"/;
const SINGLE_QUOTED = /'[^'\\\n]*(?:\\.[^'\\\n]*)*'/;
const LONG_DOUBLE_QUOTED = /"[^"\\]*(?:\\[^][^"\\]*)*"/;
const CHARACTER = /'(?:[^'\\\n]|\\.)'/;
const TEMPLATE = /`[^`\\]*(?:\\[^][^`\\]*)*`/;
const BACKQUOTED = /`[^`]*`/;
const REGULAR_EXPRESSION = /\/(?<=[=(,:!&|] ?\/)[^/\\\n]*(?:\\.[^/\\\n]*)*\//;
const HEREDOC = /<<[-~<]?['"]?(?<tag>[A-Z_]+)\b[^]*?(?:\n[ \t]*\k<tag>\b|$)/;
const RAW_STRING = /\b(?:r#+"[^]*?(?:"#+|$)|R"\w*\([^]*?(?:\)\w*"|$))|@"[^"]*"/;
const QUOTED = [DOUBLE_QUOTED, SINGLE_QUOTED];

function joinPatterns(comments: readonly RegExp[], strings: readonly RegExp[]): RegExp {
  const join = (patterns: readonly RegExp[]): string => patterns.map(({ source }) => source).join('|');
  return new RegExp(`(${join(comments)})|${join(strings)}`, 'g');
}

/** For each family of languages, a pattern that finds its strings, and its comments in the first group. */
const STYLES: readonly (readonly [paths: RegExp, tokens: RegExp])[] = [
  [/\.[cm]?[jt]sx?$/, joinPatterns([SLASH_COMMENT], [...QUOTED, TEMPLATE, REGULAR_EXPRESSION])],
  [/\.go$/, joinPatterns([SLASH_COMMENT], [...QUOTED, BACKQUOTED])],
  [/\.rs$/, joinPatterns([SLASH_COMMENT], [RAW_STRING, LONG_DOUBLE_QUOTED, CHARACTER])],
  [/\.php$/, joinPatterns([SLASH_COMMENT, HASH_COMMENT], [HEREDOC, ...QUOTED])],
  [/\.(rb|cr|pl|t|sh|bash|bats)$/, joinPatterns([HASH_COMMENT], [HEREDOC, ...QUOTED])],
  [
    /\.(py|exs?|jl|[rR]|nim|coffee|ps1|feature|robot)$/,
    joinPatterns([HASH_COMMENT], [TRIPLE_QUOTED, ...QUOTED]),
  ],
  [/\.lua$/, joinPatterns([/--\[\[[^]*?(?:\]\]|$)|--.*/], QUOTED)],
  [/\.(hs|elm)$/, joinPatterns([/--.*|\{-[^]*?(?:-\}|$)/], [DOUBLE_QUOTED, CHARACTER])],
  [/\.(ml|fs)$/, joinPatterns([/\/\/.*|\(\*(?!\))[^]*?(?:\*\)|$)/], [DOUBLE_QUOTED, CHARACTER])],
  [/\.clj[sc]?$/, joinPatterns([/;.*/], [LONG_DOUBLE_QUOTED])],
  [/\.erl$/, joinPatterns([/%.*/], QUOTED)],
  [/\.vb$/, joinPatterns([/'.*/], [DOUBLE_QUOTED])],
];
const DEFAULT_STYLE = joinPatterns([SLASH_COMMENT], [TRIPLE_QUOTED, RAW_STRING, ...QUOTED]);

export function maskText(path: string, text: string): MaskedText {
  const tokens = STYLES.find(([paths]) => paths.test(path))?.[1] ?? DEFAULT_STYLE;
  let [code, bare, end] = ['', '', 0];
  for (const { 0: token, 1: comment, index } of text.matchAll(tokens)) {
    const between = text.slice(end, index);
    const blanked = comment?.replace(/[^\n]+/g, (line) => ' '.repeat(line.length));
    code += between + (blanked ?? token);
    bare += between + (blanked ?? token.slice(0, 1).padEnd(token.length - 1) + token.slice(-1));
    end = index + token.length;
  }
  return { code: code + text.slice(end), bare: bare + text.slice(end) };
}

/** Returns the brackets of a text that have no partner, in order. */
export function listUnmatchedBrackets(path: string, text: string): string {
  const unmatched: string[] = [];
  // The patterns of a shell's `case` end in a bracket that has no partner.
  const brackets = /\.(sh|bash|bats)$/.test(path) ? /[{}]/g : /[()[\]{}]/g;
  for (const [bracket] of maskText(path, text).bare.matchAll(brackets)) {
    if (['()', '[]', '{}'].includes(`${unmatched.at(-1)}${bracket}`)) unmatched.pop();
    else unmatched.push(bracket);
  }
  return unmatched.join('');
}
