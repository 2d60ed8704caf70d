/** Works out which definitions a file can use. It reads the files of a project as they come into sight. */
import { memoize, oncePerObject } from '../../base/memoize.js';
import { appendTo } from '../../base/order.js';
import {
  getModuleName,
  isIndexFile,
  type Alias,
  type CodeFile,
  type Definition,
} from './code/definitions.js';
import type { Project } from './project.js';

/** No more files than this are read for one change. */
const MAX_FILES = 600;

/** The methods that a built-in function calls. */
const CALLED_BY = new Map(
  Object.entries({
    str: ['__str__', '__repr__'],
    repr: ['__repr__'],
    len: ['__len__'],
    hash: ['__hash__'],
    String: ['toString'],
    stringify: ['toJSON'],
    Sprint: ['String'],
    Sprintf: ['String'],
    format: ['fmt', '__str__'],
    to_string: ['fmt'],
  }),
);

const passesOnImports = oncePerObject(
  ({ path, imports }: CodeFile): boolean =>
    isIndexFile(path) || imports.some(([first]) => first?.text === 'export'),
);

/** What one file can use. */
interface Sight {
  readonly paths: ReadonlySet<string>;
  /** It also follows a name that an import makes up. */
  readonly findDefinitions: (name: string) => readonly Definition[];
}

/** The definitions of the files that have been read, by name and by label. */
export interface Index {
  readonly byName: ReadonlyMap<string, readonly Definition[]>;
  readonly byLabel: ReadonlyMap<string, readonly Definition[]>;
  readonly getSight: (path: string) => Promise<Sight>;
}

export async function createIndex(project: Project, changedSources: ReadonlySet<string>): Promise<Index> {
  const filesByPath = new Map<string, CodeFile[]>();
  const [byName, byLabel] = [new Map<string, Definition[]>(), new Map<string, Definition[]>()];

  async function read(paths: readonly string[]): Promise<CodeFile[]> {
    const unread = paths
      .filter((path) => !filesByPath.has(path))
      .slice(0, Math.max(0, MAX_FILES - filesByPath.size));
    for (const file of await project.read(unread)) {
      // Of a test file, only the old version counts. Otherwise a call that is added to it would make any edit related.
      if (filesByPath.has(file.path) && !changedSources.has(file.path)) continue;
      appendTo(filesByPath, file.path, file);
      for (const definition of file.definitions) {
        const { name, label } = definition;
        if (label !== undefined) appendTo(byLabel, label, definition);
        // A route is named for its application, but a test that uses the application does not call every route.
        if (label === undefined || !definition.text.startsWith(name)) appendTo(byName, name, definition);
      }
    }
    return paths.flatMap((path) => filesByPath.get(path) ?? []);
  }

  const getSight = memoize(async (from: string): Promise<Sight> => {
    const [importers, paths] = [await read([from]), new Set([from])];
    // An index file, or one that exports from another, passes on what it imports.
    for (let level = [...importers]; level.length > 0; importers.push(...level)) {
      const unseen = [...new Set(level.flatMap(project.listVisible))].filter((path) => !paths.has(path));
      for (const path of unseen) paths.add(path);
      level = (await read(unseen)).filter(passesOnImports);
    }
    const findInSight = (name: string): Definition[] =>
      byName.get(name)?.filter(({ path }) => paths.has(path)) ?? [];
    const findAliased = ({ name, module }: Alias): Definition[] =>
      findInSight(name).filter(({ path }) => module === undefined || getModuleName(path) === module);
    const findDefinitions = memoize((name: string) => [
      ...[name, ...(CALLED_BY.get(name) ?? [])].flatMap(findInSight),
      ...importers.flatMap((file) => file.getAliases().get(name) ?? []).flatMap(findAliased),
    ]);
    return { paths, findDefinitions };
  });

  await read([...changedSources]);
  return { byName, byLabel, getSight };
}
