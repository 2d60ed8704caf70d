/** Finds the dependencies whose version a change edits, and the code under test that uses them. */
import { decodeFile, listBlobIds } from '../blobs.js';
import type { ComparedChange } from '../commits.js';
import { simplifyName } from '../compare/renames.js';
import type { CodeFile, Definition } from './code/definitions.js';
import { listWords } from './code/tokens.js';
import { getFamily } from './project.js';
import { listUsedNames } from './uses.js';

export interface Upgrade {
  /** The path of the manifest. */
  readonly path: string;
  readonly name: string;
  readonly family: number;
}

/** Each kind of manifest, with a file name of the language whose packages it lists. */
const MANIFESTS: readonly (readonly [RegExp, string])[] = [
  [/(^|\/)package\.json$/, 'a.js'],
  [/(^|\/)(pyproject\.toml|setup\.(py|cfg)|requirements[\w-]*\.txt)$/, 'a.py'],
  [/(^|\/)go\.mod$/, 'a.go'],
  [/(^|\/)Cargo\.toml$/, 'a.rs'],
  [/(^|\/)(Gemfile|[^/]+\.gemspec)$/, 'a.rb'],
];
const REQUIREMENT =
  /^\s*(?:(?:require|gem|\w+\.add_\w+)[ (]+)?["']?([\w@][\w@./-]*)[\s"':,=<>~^!{]+(?:version = "[=^~]?|v)?(\d[\w.-]*)/gm;
/** These lines give the version of the project itself, or of its language. */
const NOT_A_PACKAGE = /^(name|version|go|toolchain|node|edition|[\w-]*python[\w-]*|rust-version)$/;

const listVersions = (text: string): Map<string, string> =>
  new Map(Array.from(text.matchAll(REQUIREMENT), ([, name = '', version = '']) => [name, version]));

/** A dependency that is only added or dropped is no upgrade, since that alone changes no behaviour. */
export async function listUpgrades({ files, load }: ComparedChange): Promise<Upgrade[]> {
  const findExample = (path: string): string | undefined =>
    MANIFESTS.find(([paths]) => paths.test(path))?.[1];
  const manifests = files.filter(({ path, before, after }) => before && after && findExample(path));
  if (manifests.length === 0) return [];
  const blobs = await load(listBlobIds(manifests));
  return manifests.flatMap((file) => {
    const texts = decodeFile(file, blobs);
    if (!('before' in texts)) return [];
    const [old, family] = [listVersions(texts.before), getFamily(findExample(file.path) ?? '')];
    return [...listVersions(texts.after)]
      .filter(([name, version]) => !NOT_A_PACKAGE.test(name) && (old.get(name) ?? version) !== version)
      .map(([name]) => ({ path: file.path, name, family }));
  });
}

/** Whether a definition uses a name that its file imports from the package. `file` is the one that holds it. */
export function usesPackage(definition: Definition, file: CodeFile, upgrade: Upgrade): boolean {
  const folder = upgrade.path.slice(0, upgrade.path.lastIndexOf('/') + 1);
  if (getFamily(file.path) !== upgrade.family || !file.path.startsWith(folder)) return false;
  const used = new Set(listUsedNames(definition).map(simplifyName));
  return file.imports.some((tokens) => {
    const source = tokens.find(
      ({ kind, text }) => kind === 'string' && `${text}/`.startsWith(`${upgrade.name}/`),
    );
    const isNamed = simplifyName(tokens[1]?.text ?? '') === simplifyName(upgrade.name);
    const isQuoted = tokens.some(({ kind }) => kind === 'string');
    if (isQuoted ? !source : !isNamed) return false;
    const names = tokens.slice(1).flatMap(({ kind, text }) => (kind === 'name' ? text : []));
    return [...names, ...listWords(source?.text ?? '')].some(
      (name) => !/^(as|from|import|require|self|type)$/.test(name) && used.has(simplifyName(name)),
    );
  });
}
