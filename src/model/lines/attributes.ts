/** Reads `.gitattributes` files as git does, to find which attributes a path has. */
import picomatch from 'picomatch';
import { escapeGlob, GLOB_OPTIONS } from '../../base/globs.js';
import { sortedBy } from '../../base/order.js';
import type { AttributesText } from './line-history.js';

/** Whether each attribute is switched on or off. One that is absent or undefined is neither. */
type States = ReadonlyMap<string, boolean | undefined>;

/** The `.gitattributes` files of a commit, by path. */
export type AttributeFiles = ReadonlyMap<string, AttributesText>;

/** One word of a line: `name` switches an attribute on, `-name` and `name=false` off, and `!name` resets it. */
type Setting = readonly [name: string, isOn: boolean | undefined];

/** One line of a `.gitattributes` file. It defines a macro if its pattern starts with `[attr]`. */
interface Rule {
  readonly pattern: string;
  readonly settings: readonly Setting[];
}

const MACRO_PREFIX = '[attr]';

/** git ignores a line of this length. */
const MAX_LINE_LENGTH = 2048;

/** As in git, a pattern with no slash matches a name at any depth, and no pattern matches the inside of a folder. */
function createPatternTest(pattern: string): (path: string) => boolean {
  if (pattern.endsWith('/')) return () => false;
  const escaped = escapeGlob(pattern);
  const fromFolder = pattern.includes('/') ? escaped.replace(/^\//, '') : `**/${escaped}`;
  return picomatch(fromFolder.replace(/\/\*\*$/, '/**/*'), { ...GLOB_OPTIONS, nobrace: true });
}

function parseSetting(word: string): Setting {
  const [, sign, name = '', value] = /^([-!]?)([^=]*)(?:=(.*))?$/.exec(word) ?? [];
  return [name, sign === '!' ? undefined : sign === '' && value !== 'false'];
}

function parseRules(text: string): Rule[] {
  return text.split('\n').flatMap((line) => {
    if (line.length >= MAX_LINE_LENGTH) return [];
    const [, quoted, plain, words] = /^(?:"((?:\\.|[^"\\])+)"|([^\s#!]\S*))\s+(.*)$/.exec(line.trim()) ?? [];
    const pattern = quoted?.replace(/\\(["\\])/g, '$1') ?? plain;
    return pattern && words ? { pattern, settings: words.split(/\s+/).map(parseSetting) } : [];
  });
}

/**
 * Returns a function that finds the states of the `wanted` attributes of a path. It returns null if they depend on a
 * file that cannot be read.
 */
export function createAttributeFinder(
  files: AttributeFiles,
  wanted: readonly string[],
): (path: string) => States | null {
  const isMacro = ({ pattern }: Rule): boolean => pattern.startsWith(MACRO_PREFIX);
  // git allows macros only in the file at the root.
  const macros = new Map<string, readonly Setting[]>([['binary', [['diff', false]]]]);
  for (const { pattern, settings } of parseRules(files.get('.gitattributes') ?? '').filter(isMacro))
    macros.set(pattern.slice(MACRO_PREFIX.length), settings);
  const isWanted = (rule: Rule): boolean =>
    !isMacro(rule) && rule.settings.some(([name]) => wanted.includes(name) || macros.has(name));
  const folders = sortedBy(
    files,
    ([path]) => path.length,
    ([path]) => path,
  ).map(([path, text = '']) => ({
    prefix: path.slice(0, path.lastIndexOf('/') + 1),
    isReadable: text !== null,
    rules: parseRules(text ?? '')
      .filter(isWanted)
      .map(({ pattern, settings }) => ({ matches: createPatternTest(pattern), settings })),
  }));

  /** The last word about an attribute decides, so a macro stands for its own words only if it ends up switched on. */
  function decide(settings: readonly Setting[], states: Map<string, boolean | undefined>): States {
    for (const [name, isOn] of settings.toReversed()) {
      if (states.has(name)) continue;
      states.set(name, isOn);
      if (isOn) decide(macros.get(name) ?? [], states);
    }
    return states;
  }

  return (path) => {
    // A deeper file overrules those above it, as a later line does an earlier one.
    const above = folders.filter(({ prefix }) => path.startsWith(prefix));
    if (!above.every(({ isReadable }) => isReadable)) return null;
    const matching = above.flatMap(({ prefix, rules }) =>
      rules.filter(({ matches }) => matches(path.slice(prefix.length))),
    );
    return decide(
      matching.flatMap(({ settings }) => settings),
      new Map(),
    );
  };
}
