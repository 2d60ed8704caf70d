/** Works out which names a definition uses, and which files a file names. */
import { oncePerObject } from '../../base/memoize.js';
import { simplifyName } from '../compare/renames.js';
import { listLiveTokens, listLocals } from './code/behaviour.js';
import type { CodeFile, Definition } from './code/definitions.js';
import { isSign, listNames, type Token } from './code/tokens.js';

/** In these languages, a file uses only what it imports. */
const IMPORTS_EVERYTHING = /\.([cm]?[jt]sx?|vue|svelte|py|go)$/;
/** A module can also be loaded in the middle of a function. */
const LOADED = /(?<=(?:\b(?:import|require)\(['"]|^[ \t]+(?:import|from) ))[\w./@-]+/gm;

/** A parameter or a variable is not followed, though it may have the name of a definition. */
function listFreeNames(definition: Definition, tokens: readonly Token[]): string[] {
  const locals = listLocals(definition);
  const isFree = (token: Token, index: number): boolean =>
    !locals.has(token.text) || isSign(tokens[index - 1], '.');
  // Its own name would lead to every other definition of that name.
  const own = tokens.findIndex(({ text }) => text === definition.name);
  return [...new Set(listNames(tokens.filter((token, index) => index !== own && isFree(token, index))))];
}

export const listLiveNames = oncePerObject((definition: Definition) =>
  listFreeNames(definition, listLiveTokens(definition)),
);

export const listUsedNames = oncePerObject((definition: Definition) =>
  listFreeNames(definition, definition.getTokens()),
);

/** Lists the words by which a file may name other files. */
export const listMentions = oncePerObject(({ path, text, imports }: CodeFile): ReadonlySet<string> => {
  const imported = [...imports.flat().map((token) => token.text), ...(text.match(LOADED) ?? [])];
  const names = IMPORTS_EVERYTHING.test(path) ? [] : (text.match(/\w+/g) ?? []);
  const segments = imported.flatMap((each) => each.split(/[/.\\]/));
  return new Set(Array.from(new Set([...names, ...segments]), simplifyName));
});
