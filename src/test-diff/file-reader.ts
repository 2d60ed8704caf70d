/** Reads one changed file into the form in which it is compared: test code as outlines, and other files as text. */
import { LRUCache } from 'lru-cache';
import type { UnknownTestFile } from '../model/tests/test-change.js';
import { decodeFile, type Blobs, type ChangedFile } from './blobs.js';
import type { ChangedText } from './compare/renames.js';
import { isRunConfig } from './configs/run-configs.js';
import type { FileRole } from './file-roles.js';
import type { UnparsedFile } from './line-rule/compare-lines.js';
import { buildOutline } from './outline/build-outline.js';
import type { Language } from './outline/language.js';
import type { Outline } from './outline/outline.js';
import { TOO_DEEP } from './parser/flatten.js';
import type { Parse, ParseResult } from './parser/parser.js';
import { JAVASCRIPT } from './shortcuts/signs.js';
import { listUnmatchedBrackets } from './text/mask.js';

/** What was read from one changed file. Which fields are set depends on its role. */
export interface FileContents {
  readonly oldOutline?: Outline | undefined;
  readonly newOutline?: Outline | undefined;
  /** The text of test code, or of a config that is code, which is searched for shortcuts. */
  readonly code?: ChangedText | undefined;
  /** Set in place of the outlines, for the line rule. */
  readonly unparsed?: UnparsedFile;
  readonly snapshot?: ChangedText;
  readonly runConfig?: ChangedText | undefined;
  /** Set in an entry of its own if a changed source file may hold a shortcut, so that its old version is needed too. */
  readonly hasSuspectSource?: boolean;
  readonly unknown?: UnknownTestFile;
}

export type ReadFile = (file: ChangedFile, role: FileRole, blobs: Blobs) => Promise<FileContents>;

export interface FileReader {
  readonly readFile: ReadFile;
  /** Forgets the parsed versions that no later change starts from. */
  readonly keepParsed: (isNeeded: (blobId: string) => boolean) => void;
}

/** Parsed files are cached for up to about this many bytes. */
const CACHED_BYTES = 100_000_000;
/** What the nodes of a file take, for each of its characters. */
const BYTES_PER_CHARACTER = 20;

interface CachedFile {
  readonly path: string;
  readonly grammars: string;
  readonly parsed: Promise<ParseResult>;
  /** The outline, or the reason why there is none. */
  readonly outline: Promise<Outline | string>;
  /** The length of all the versions that its nodes may come from. A node keeps the text of its version in memory. */
  readonly keptLength: number;
}

export function createFileReader(parse: Parse): FileReader {
  const cache = new LRUCache<string, CachedFile>({ maxSize: CACHED_BYTES });

  /** A content is parsed once. Its outline holds its path, and so is built again if the file has moved. */
  function readVersion(
    path: string,
    blobId: string,
    written: string,
    language: Language,
    earlier?: CachedFile,
  ): CachedFile {
    const grammars = language.listGrammars(path);
    const sameContent = cache.get(blobId);
    const cached = sameContent?.grammars === grammars.join() ? sameContent : undefined;
    if (cached?.path === path) return cached;
    const text = language.patchSource?.(written) ?? written;
    const parseText = async (): Promise<ParseResult> =>
      parse(text, grammars, language.lowering, await earlier?.parsed);
    const parsed = cached?.parsed ?? parseText();
    const outline = parsed.then((result) =>
      'root' in result ? buildOutline({ path, text, language }, result.root) : result.reason,
    );
    const keptLength = cached?.keptLength ?? text.length + (earlier?.keptLength ?? 0);
    const version = { path, grammars: grammars.join(), parsed, outline, keptLength };
    // The cache takes no size of 0, which an empty file would have.
    cache.set(blobId, version, { size: text.length * BYTES_PER_CHARACTER + keptLength + 1 });
    return version;
  }

  const readFile: ReadFile = async (file, role, blobs) => {
    const texts = decodeFile(file, blobs, role.kind === 'snapshot');
    if ('reason' in texts) return { unknown: texts };
    if (role.kind === 'snapshot') return { snapshot: texts };
    const { path, before, after } = texts;
    const runConfig = isRunConfig(path) ? texts : undefined;
    const leaveToLineRule = (isNamedAsTest: boolean, reason: string): FileContents => ({
      runConfig,
      code: texts,
      unparsed: { ...texts, isNamedAsTest, reason },
    });
    if (role.kind === 'unsupported-test')
      return leaveToLineRule(role.isNamedAsTest, 'is in a language that has no grammar');
    if (role.kind !== 'test-code') return { runConfig, code: JAVASCRIPT.test(path) ? texts : undefined };
    const { language } = role;
    const hint = language.inlineTestHint;
    if (hint && !hint.test(before) && !hint.test(after) && !path.includes('test')) return { runConfig };
    const oldVersion = file.before === null ? undefined : readVersion(path, file.before, before, language);
    const newVersion =
      file.after === null ? undefined : readVersion(path, file.after, after, language, oldVersion);
    const [oldOutline, newOutline] = await Promise.all([oldVersion?.outline, newVersion?.outline]);
    // A file whose tests are among its source code is not a test as a whole.
    const isNamedAsTest = role.isNamedAsTest && !hint;
    function judgeWithoutOutline(reason: string): FileContents {
      // The line rule is for valid code. Brackets that match in only one version show that the other is broken.
      const isBroken =
        reason.startsWith(TOO_DEEP) ||
        listUnmatchedBrackets(path, before) !== listUnmatchedBrackets(path, after);
      return isBroken ? { runConfig, unknown: { path, reason } } : leaveToLineRule(isNamedAsTest, reason);
    }
    if (typeof newOutline === 'string') return judgeWithoutOutline(newOutline);
    if (typeof oldOutline === 'string') return judgeWithoutOutline(`${oldOutline} before the change`);
    if (language.hasUnknownFrameworks && isNamedAsTest && oldOutline?.tests.length === 0)
      return leaveToLineRule(true, 'has no test of a known framework');
    return { runConfig, code: texts, oldOutline, newOutline };
  };

  function keepParsed(isNeeded: (blobId: string) => boolean): void {
    for (const blobId of [...cache.keys()].filter((id) => !isNeeded(id))) cache.delete(blobId);
  }

  return { readFile, keepParsed };
}
