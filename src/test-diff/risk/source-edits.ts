/** Lists what a change does to the code under test: the definitions whose behaviour it edits, adds or removes. */
import { oncePerObject } from '../../base/memoize.js';
import { groupedBy, subtractItems } from '../../base/order.js';
import { pairByKey, pairByScore, startPairing } from '../compare/pairing.js';
import type { ChangedText } from '../compare/renames.js';
import { measureOverlap } from '../syntax/contents.js';
import { describeBehaviour, listLiveTokens, listOutputTokens } from './code/behaviour.js';
import type { CodeFile, Definition } from './code/definitions.js';
import { getLexer, listLiteralWords, listNames, listWords, tokenize, type Token } from './code/tokens.js';

export interface SourceEdit {
  readonly path: string;
  readonly name: string;
  /** `output` changes only what is printed or logged. A definition that was only renamed or moved has no edit. */
  readonly kind: 'added' | 'changed' | 'output' | 'removed';
  readonly oldTokens: readonly Token[];
  readonly newTokens: readonly Token[];
  /** The words of the strings, and the numbers, that it gained and lost. */
  readonly addedLiterals: ReadonlySet<string>;
  readonly removedLiterals: ReadonlySet<string>;
  readonly addedNames: ReadonlySet<string>;
  /** The names and strings that it lost, and that no other edit or import gained. */
  readonly lost: readonly string[];
  /** Whether its file still has a name or a string anywhere. */
  readonly isStillInFile: (text: string) => boolean;
  readonly isFileDeleted: boolean;
}

export type FileVersions = readonly [before: CodeFile, after: CodeFile];

/** The definitions of one name in one version of a file. Overloads are edited together. */
interface Group {
  readonly key: string;
  readonly path: string;
  readonly name: string;
  readonly definitions: readonly Definition[];
}

type GroupPair = readonly [before: Group | undefined, after: Group | undefined];

/** A definition that is this much like one that appears is taken to have been renamed and edited, and not removed. */
const MIN_RENAME_OVERLAP = 0.75;

export const getDefinitionKey = ({ path, owner, name, label }: Definition): string =>
  `${path} ${owner?.name ?? ''} ${name} ${label ?? ''}`;

const listTexts = (tokens: readonly Token[]): string[] =>
  tokens.filter(({ kind }) => kind === 'name' || kind === 'string').map(({ text }) => text);

const joinTexts = (tokens: readonly Token[]): string => tokens.map(({ text }) => text).join(' ');

const listTokens = (group: Group | undefined, list: (definition: Definition) => readonly Token[]): Token[] =>
  new Array<Token>().concat(...(group?.definitions ?? []).map(list));

const describeOnce = oncePerObject((definition: Definition) => describeBehaviour(definition));

const usesRenamed = (definition: Definition, renames: ReadonlyMap<string, string>): boolean =>
  renames.size > 0 && listLiveTokens(definition).some(({ text }) => renames.has(text));

const describeGroup = (group: Group | undefined, renames?: ReadonlyMap<string, string>): string =>
  (group?.definitions ?? [])
    .map((definition) =>
      renames && usesRenamed(definition, renames)
        ? describeBehaviour(definition, renames)
        : describeOnce(definition),
    )
    .join('');

function listGroups(files: readonly CodeFile[]): Group[] {
  return groupedBy(
    files.flatMap(({ definitions }) => definitions),
    getDefinitionKey,
  ).map(([key, definitions]) => ({
    key,
    path: definitions[0]?.path ?? '',
    name: definitions[0]?.name ?? '',
    definitions,
  }));
}

const isWrittenTheSame = (before: Group, after: Group): boolean =>
  before.definitions.length === after.definitions.length &&
  before.definitions.every(({ text }, position) => text === after.definitions[position]?.text);

/** Whether the code of a file has a name or a string. Its comments and imports do not count. */
const hasText = ({ definitions }: CodeFile, wanted: string): boolean =>
  definitions.some(({ text, getTokens }) => text.includes(wanted) && listTexts(getTokens()).includes(wanted));

/** Pairs the two versions of each definition, and leaves out those that are written the same. */
function pairGroups(files: readonly FileVersions[]): GroupPair[] {
  const pairing = startPairing(
    listGroups(files.map(([before]) => before)),
    listGroups(files.map(([, after]) => after)),
  );
  pairByKey(pairing, ({ key }) => key);
  // A class has only its first line, by which all classes look alike.
  pairByKey(
    pairing,
    (group) => `${group.definitions[0]?.statement ? '' : group.name} ${describeGroup(group)}`,
  );
  const getWords = oncePerObject((group: Group) => new Set(describeGroup(group).match(/[\w$]+/g)));
  pairByScore(pairing, MIN_RENAME_OVERLAP, (a, b) =>
    getWords(a).size > 5 ? measureOverlap(getWords(a), getWords(b)) : 0,
  );
  return [
    ...pairing.pairs.filter(([before, after]) => !isWrittenTheSame(before, after)),
    ...Array.from(pairing.removed, (group): GroupPair => [group, undefined]),
    ...Array.from(pairing.added, (group): GroupPair => [undefined, group]),
  ];
}

const doesSomething = (group: Group | undefined): boolean => listTokens(group, listLiveTokens).length > 0;

function classifyEdit(
  [before, after]: GroupPair,
  renames: ReadonlyMap<string, string>,
): SourceEdit['kind'] | undefined {
  if (before && after && describeGroup(before, renames) !== describeGroup(after)) return 'changed';
  if (!before && doesSomething(after)) return 'added';
  if (!after && doesSomething(before)) return 'removed';
  const [oldOutput, newOutput] = [before, after].map((group) =>
    joinTexts(listTokens(group, listOutputTokens)),
  );
  return oldOutput === newOutput ? undefined : 'output';
}

/** Returns the edits by the keys that their definitions had before the change, if they had any. */
export function listSourceEdits(files: readonly FileVersions[]): Map<string, SourceEdit> {
  const pairs = pairGroups(files);
  const renames = new Map(
    pairs.flatMap(([before, after]) =>
      before && after && before.name !== after.name ? [[before.name, after.name]] : [],
    ),
  );
  const edited = pairs.flatMap((pair) => {
    const [kind, group] = [classifyEdit(pair, renames), pair[0] ?? pair[1]];
    const list = (definition: Definition): Token[] =>
      listLiveTokens(definition).concat(listOutputTokens(definition));
    if (!kind || !group) return [];
    const [oldTokens, newTokens] = [listTokens(pair[0], list), listTokens(pair[1], list)];
    const [oldTexts, newTexts] = [listTexts(oldTokens), listTexts(newTokens)];
    return [{ group, kind, oldTokens, newTokens, oldTexts, newTexts }];
  });
  const listImported = ({ imports }: CodeFile): string[] => listTexts(imports.flat());
  const gained = new Set([
    ...edited.flatMap(({ oldTexts, newTexts }) => subtractItems(newTexts, oldTexts)),
    ...files.flatMap(([before, after]) => subtractItems(listImported(after), listImported(before))),
  ]);
  const newFiles = new Map(files.map(([, after]) => [after.path, after]));
  return new Map(
    edited.map(({ group, kind, oldTokens, newTokens, oldTexts, newTexts }): [string, SourceEdit] => {
      const { key, path, name } = group;
      const lost = subtractItems(oldTexts, newTexts).filter((text) => !gained.has(text));
      const [oldLiterals, newLiterals] = [listLiteralWords(oldTokens), listLiteralWords(newTokens)];
      const newFile = newFiles.get(path);
      const edit = {
        path,
        name,
        kind,
        oldTokens,
        newTokens,
        addedLiterals: new Set(subtractItems(newLiterals, oldLiterals)),
        removedLiterals: new Set(subtractItems(oldLiterals, newLiterals)),
        addedNames: new Set(subtractItems(listNames(newTokens), listNames(oldTokens))),
        lost,
        isStillInFile: (text: string) => !!newFile && hasText(newFile, text),
        isFileDeleted: kind === 'removed' && newFile?.definitions.length === 0,
      };
      return [key, edit];
    }),
  );
}

/** A data file has no definitions, so its edit says only which words changed. */
export function compareData({ path, before, after }: ChangedText): SourceEdit {
  const listOwnWords = (text: string, other: string): string[] =>
    subtractItems(text.split('\n'), other.split('\n'))
      .flatMap((line) => tokenize(getLexer(path), line))
      .flatMap((token) => listWords(token.text));
  const [oldWords, newWords] = [listOwnWords(before, after), listOwnWords(after, before)];
  const [addedLiterals, removedLiterals] = [
    new Set(subtractItems(newWords, oldWords)),
    new Set(subtractItems(oldWords, newWords)),
  ];
  const nothing = {
    oldTokens: [],
    newTokens: [],
    addedNames: new Set<string>(),
    lost: [],
    isStillInFile: () => false,
    isFileDeleted: false,
  };
  return { ...nothing, path, name: '', kind: 'changed', addedLiterals, removedLiterals };
}
