/** Finds the dependencies whose version a change edits, and the code under test that uses them. */
import { decodeFile, listBlobIds } from '../blobs.js';
import type { ComparedChange } from '../commits.js';
import { simplifyName } from '../compare/renames.js';
import type { CodeFile } from './code/definitions.js';
import { listNames, listWords } from './code/tokens.js';
import { getFamily } from './project.js';

/** A package whose version changed, in either direction. */
export interface Upgrade {
  /** The path of the manifest. */
  readonly path: string;
  readonly name: string;
  readonly family: number;
}

/** Each kind of manifest, with a made-up file name from which `getFamily` tells the language of its packages. */
const MANIFESTS: readonly (readonly [RegExp, string])[] = [
  [/(^|\/)package\.json$/, 'a.js'],
  [/(^|\/)(pyproject\.toml|setup\.(py|cfg)|requirements[\w-]*\.txt|(poetry|uv)\.lock)$/, 'a.py'],
  [/(^|\/)go\.mod$/, 'a.go'],
  [/(^|\/)Cargo\.(toml|lock)$/, 'a.rs'],
  [/(^|\/)(Gemfile|[^/]+\.gemspec)$/, 'a.rb'],
];
const REQUIREMENT =
  /^\s*(?:(?:require|gem|\w+\.add_\w+)[ (]+)?["']?([\w@][\w@./-]*)[\s"':,=<>~^!{]+(?:version = "[=^~]?|v)?(\d[\w.-]*)/gm;
/** These lines give the version of the project itself, or of its language. */
const NOT_A_PACKAGE = /^(name|version|go|toolchain|node|edition|[\w-]*python[\w-]*|rust-version)$/;

const LOCKED_PACKAGE = /^name = "(.*)"\r?\nversion = "(.*)"/gm;

const listVersions = (path: string, text: string): Map<string, string> =>
  new Map(
    Array.from(
      text.matchAll(path.endsWith('.lock') ? LOCKED_PACKAGE : REQUIREMENT),
      ([, name = '', version = '']) => [name, version],
    ),
  );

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
    const [old, family] = [listVersions(file.path, texts.before), getFamily(findExample(file.path) ?? '')];
    return [...listVersions(file.path, texts.after)]
      .filter(([name, version]) => !NOT_A_PACKAGE.test(name) && (old.get(name) ?? version) !== version)
      .map(([name]) => ({ path: file.path, name, family }));
  });
}

/** Lists the names that a file imports from the package, in their simple form. */
export function listImportedNames(file: CodeFile, upgrade: Upgrade): Set<string> {
  const folder = upgrade.path.slice(0, upgrade.path.lastIndexOf('/') + 1);
  if (getFamily(file.path) !== upgrade.family || !file.path.startsWith(folder)) return new Set();
  const names = file.imports.flatMap((tokens) => {
    const source = tokens.find(
      ({ kind, text }) => kind === 'string' && `${text}/`.startsWith(`${upgrade.name}/`),
    );
    const isNamed = simplifyName(tokens[1]?.text ?? '') === simplifyName(upgrade.name);
    const isQuoted = tokens.some(({ kind }) => kind === 'string');
    if (isQuoted ? !source : !isNamed) return [];
    return [...listNames(tokens.slice(1)), ...listWords(source?.text ?? '')];
  });
  return new Set(
    names.filter((name) => !/^(as|from|import|require|self|type)$/.test(name)).map(simplifyName),
  );
}
