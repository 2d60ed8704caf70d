/** Turns the paths at which two commits differ into edits of files: with renames followed, and lines compared. */
import type { Change, FileVersion } from '../../git/change.js';
import { EXECUTABLE, FILE } from '../../git/core/parse-tree.js';
import { diffLines, findBlameHunks, type Hunk } from '../../git/lines/line-diff.js';
import { findRenames, takeFingerprint, type Fingerprint } from '../../git/lines/renames.js';
import type { Gap } from '../../model/lines/line-history.js';
import { getGap, hasLines, NO_LINES, type TextReader } from './texts.js';

export type NamedFile = FileVersion & { readonly path: string };

/** An added file has no `before`, and a deleted one no `after`. The two paths of a renamed file differ. */
export interface Edit {
  readonly path: string;
  readonly before: NamedFile | undefined;
  readonly after: NamedFile | undefined;
  /** A deleted file that it resembles more than `before`, and that blame therefore follows its lines to. */
  readonly copyOf?: NamedFile | undefined;
  /** It may be one end of a rename whose other end a partial clone lacks. */
  readonly isInDoubt?: boolean;
  /** Its path holds a link or a submodule on the other side, so git does not take it for one end of a rename. */
  readonly changesType?: boolean;
}

const isFile = (version: FileVersion | undefined): boolean =>
  version?.mode === FILE || version?.mode === EXECUTABLE;

/** A symbolic link or a submodule has no lines, so it counts as absent. */
function keepFile(path: string, version: FileVersion | undefined): NamedFile | undefined {
  return version && isFile(version) ? { id: version.id, mode: version.mode, path } : undefined;
}

/** Lists the edits without looking for renames. A change of mode alone is no edit. */
export function listPlainEdits(changes: readonly Change[]): Edit[] {
  return changes
    .map(({ path, before, after }) => ({
      path,
      before: keepFile(path, before),
      after: keepFile(path, after),
      changesType: Boolean(before && after) && !(isFile(before) && isFile(after)),
    }))
    .filter(({ before, after }) => before?.id !== after?.id);
}

/** Lists the files that these plain edits need to have read. If files were only moved, none of those is read. */
export function listFilesToRead(edits: readonly Edit[]): NamedFile[] {
  const deleted = new Set(edits.map(({ before, after }) => !after && before?.id));
  const added = new Set(edits.map(({ before, after }) => !before && after?.id));
  const hasNewFile = [...added].some((id) => id && !deleted.has(id));
  return edits.flatMap(({ before, after }) => {
    if (before && after) return [before, after];
    if (before) return hasNewFile || !added.has(before.id) ? before : [];
    return after && !deleted.has(after.id) ? after : [];
  });
}

/** Joins each added file with the deleted one that it was renamed from. */
export async function followRenames(edits: readonly Edit[], texts: TextReader): Promise<readonly Edit[]> {
  const candidates = edits.filter(({ changesType }) => !changesType);
  const deleted = new Map(
    candidates.flatMap(({ path, before, after }) => (before && !after ? [[path, before]] : [])),
  );
  const added = candidates.flatMap(({ before, after }) => (after && !before ? after : []));
  if (deleted.size === 0 || added.length === 0) return edits;

  const missing = new Set<string>();
  const renames = await findRenames([...deleted.values()], added, async (files) => {
    const prints = new Map<string, Fingerprint>();
    await texts.readEach(files, ({ id, path }, text) => {
      if (hasLines(text)) prints.set(id, takeFingerprint(text.bytes));
      else if (text === 'missing') missing.add(path);
    });
    return prints;
  });
  const moved = new Set([...renames.values()].map(({ from }) => from));
  const lacksDeleted = [...missing].some((path) => deleted.has(path));
  const lacksAdded = [...missing].some((path) => !deleted.has(path));

  return edits.flatMap((edit): Edit | Edit[] => {
    if (edit.changesType || (edit.before && edit.after)) return edit;
    if (edit.before) return moved.has(edit.path) ? [] : { ...edit, isInDoubt: lacksAdded };
    const rename = renames.get(edit.path);
    const [before, closest] = [rename?.from, rename?.closest].map((path) => deleted.get(path ?? ''));
    return {
      ...edit,
      before,
      copyOf: closest === before ? undefined : closest,
      isInDoubt: !before && lacksDeleted,
    };
  });
}

/** How the lines of two versions of a file differ. A binary version has no lines. */
export interface Comparison {
  /** The hunks that `git log` counts, and those that `git blame` follows. Nearly always they are one array. */
  readonly hunks: readonly Hunk[];
  readonly blameHunks: readonly Hunk[];
  /** The number of lines in the new version. One that cannot be read gets one line, which stands for them all. */
  readonly lineCount: number;
  /** Whether either version is binary. git then counts no line as added or removed. */
  readonly isBinary: boolean;
  /** If set, there are no hunks, and that means nothing. */
  readonly gap: Gap | undefined;
}

export async function compareVersions(
  { before, after, isInDoubt }: Omit<Edit, 'path'>,
  texts: TextReader,
): Promise<Comparison> {
  const oldText = await texts.read(before);
  const newText = await texts.read(after);
  const oldLines = hasLines(oldText) ? oldText : NO_LINES;
  const newLines = hasLines(newText) ? newText : NO_LINES;
  const lineCount = getGap(newText) ? 1 : newLines.hashes.length;
  const isBinary = oldText === 'binary' || newText === 'binary';
  const gap = getGap(oldText) ?? getGap(newText) ?? (isInDoubt && !isBinary ? 'missing' : undefined);
  const hunks = gap ? undefined : diffLines(oldLines, newLines);
  if (!hunks) return { hunks: [], blameHunks: [], lineCount, isBinary, gap: gap ?? 'too-different' };
  return { hunks, blameHunks: findBlameHunks(oldLines, newLines, hunks), lineCount, isBinary, gap };
}
