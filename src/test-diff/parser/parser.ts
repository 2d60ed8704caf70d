/** Parses source code into the shared syntax: it asks a tree reader for the tree, and lowers the reply. */
import type { Lowering } from '../syntax/lowering.js';
import { createLowerer, type Leaves, type Lower, type LoweredFile } from './lower.js';
import { applyOmissions, findOmissions, type Omission } from './omissions.js';
import type { ReadTree } from './tree-reader.js';

export interface ParsedFile extends LoweredFile {
  readonly text: string;
  readonly grammar: string;
  readonly leaves: Leaves;
}

/** The reason follows the file's path, as in "cannot be parsed near line 3". */
export type ParseResult = ParsedFile | { readonly reason: string };

/**
 * Uses the first of the grammars that accepts the text. If an earlier version of the file is given, the result is the
 * same, but comes sooner, and shares the nodes of the unchanged statements with it.
 */
export type Parse = (
  text: string,
  grammars: readonly string[],
  lowering: Lowering,
  earlier?: ParseResult,
) => Promise<ParseResult>;

export function createParser(readTree: ReadTree): Parse {
  const lowerers = new Map<string, Lower>();

  async function parseWithout(
    omissions: readonly Omission[],
    file: Omit<ParsedFile, keyof LoweredFile>,
    lowering: Lowering,
  ): Promise<ParseResult> {
    const { text, grammar, leaves } = file;
    // The rules are functions, which cannot be sent to a thread.
    const { blocks, ignored, tokenLists } = lowering;
    const reply = await readTree({
      text: applyOmissions(text, omissions),
      grammar,
      typeSets: { blocks, ignored, tokenLists },
      needsNames: !lowerers.has(grammar),
    });
    if ('reason' in reply) return reply;
    if (reply.names && !lowerers.has(grammar)) lowerers.set(grammar, createLowerer(reply.names, lowering));
    const lowered = lowerers.get(grammar)?.(reply.records, text, omissions, leaves);
    return lowered ? { ...file, ...lowered } : { reason: 'must be parsed whole' };
  }

  return async (written, grammars, lowering, earlier) => {
    const text = written.endsWith('\n') ? written : `${written}\n`;
    // A later grammar is only for a text that the first rejects, and it takes the whole text to know that.
    if (earlier && 'root' in earlier && earlier.grammar === grammars[0]) {
      const { grammar, leaves } = earlier;
      const omissions = findOmissions(earlier.blocks, earlier.text, text, lowering.dependsOnOutsideText);
      const result = await parseWithout(omissions, { text, grammar, leaves }, lowering);
      if ('root' in result) return result;
    }
    let firstFailure: ParseResult | undefined;
    for (const grammar of grammars) {
      const result = await parseWithout([], { text, grammar, leaves: [] }, lowering);
      if ('root' in result) return result;
      firstFailure ??= result;
    }
    return firstFailure ?? { reason: 'has no grammar' };
  };
}
