import { boundedCache } from './bounded-cache.js';
import type { Language } from './languages/language.js';
import { outlineOf, type Outline } from './read/outline.js';
import type { Node } from './syntax/node.js';
import type { Parsed, SyntaxReader } from './syntax/parse.js';

/** A file's outline, or the reason why it has none. */
export type ReadOutline = (
  path: string,
  id: string,
  text: string,
  language: Language,
) => Promise<Outline | string>;

/** Characters of source whose syntax and outlines are kept. */
const KEPT = 8_000_000;

/** Parses a content once, under however many paths it is met. */
export function createOutlineReader(syntax: SyntaxReader): ReadOutline {
  const kept = boundedCache<{ readonly root: Node; readonly outline: Outline } | string>(KEPT);

  async function parse(path: string, text: string, language: Language): Promise<Parsed> {
    let failure: Parsed | undefined;
    for (const grammar of language.grammars(path)) {
      const parsed = await syntax.parse(path, text, grammar, language.lowering);
      if ('root' in parsed) return parsed;
      failure ??= parsed;
    }
    return failure ?? { reason: 'has no grammar' };
  }

  return async (path, id, written, language) => {
    const key = `${id} ${language.grammars(path).join()}`;
    const known = kept.get(key);
    if (typeof known === 'string') return known;
    if (known?.outline.file.path === path) return known.outline;
    const text = language.respelled?.(written) ?? written;
    const parsed = known ?? (await parse(path, text, language));
    const result =
      'root' in parsed
        ? { root: parsed.root, outline: outlineOf({ path, text, language }, parsed.root) }
        : parsed.reason;
    kept.set(key, result, text.length);
    return typeof result === 'string' ? result : result.outline;
  };
}
