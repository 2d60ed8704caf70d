/** Declares the records behind the figures about lines. A record is the lines of one commit in one file. */
import { group, sum } from 'd3-array';
import { formatIsoTime } from '../../base/calendar.js';
import { createPathMatcher } from '../../base/globs.js';
import { memoize } from '../../base/memoize.js';
import type { OptionName } from '../../evidence/settings.js';
import { oncePerContext, type Context } from '../../metrics/index.js';
import { extendRecords, listRecords, type RecordSet } from '../../metrics/records.js';
import { createBinaryTest, createKindFinder } from '../../model/lines/file-kinds.js';
import type { FileLines } from '../../model/lines/line-history.js';
import type { IdentityOption } from '../../options/identity.js';
import { PATH_OPTIONS, type PathOption } from '../../options/lines.js';
import { isMergeCommit } from '../common/commits.js';
import {
  attributedCommitRecords,
  listAttributedCommits,
  type AttributedCommit,
} from '../identity/records.js';

export interface LineRecord extends FileLines {
  readonly owner: AttributedCommit;
}

export const isAgents = ({ owner }: { readonly owner: AttributedCommit }): boolean =>
  owner.attribution.class === 'agent';

export const getKindFinder = oncePerContext(({ snapshot }: Context<never>) =>
  createKindFinder(snapshot.lines?.getAttributes() ?? new Map()),
);

const whyLinesAreUnknown = oncePerContext(({ snapshot: { lines, commits = [] } }: Context<never>) => {
  if (lines?.lacksFolders)
    return 'this partial clone lacks the listings of folders: clone it without --filter';
  const isReplayed = commits.every(({ id }) => lines?.wasReplayed(id));
  return isReplayed ? undefined : 'the lines were replayed for another window: audit this one with --lines';
});

const listOwners = oncePerContext((context: Context<IdentityOption>) => [...listAttributedCommits(context)]);

/** A file that is marked as binary has no lines, but a commit that changes it is still a change. */
function listWithoutLines(owner: AttributedCommit, { path, change }: FileLines): LineRecord[] {
  const empty = { path, added: 0, removed: 0, addedRanges: [], gap: undefined, endings: [] };
  return change ? [{ owner, path, change: empty, surviving: 0, survivalGap: undefined }] : [];
}

const listAllRecords = oncePerContext((context: Context<IdentityOption>): LineRecord[] => {
  const { lines } = context.snapshot;
  if (!lines) return [];
  const isMarkedBinary = createBinaryTest(lines.getAttributes());
  return listOwners(context).flatMap((owner) =>
    lines.listFiles(owner.commit.id).flatMap((file) => {
      const { path, change, surviving, survivalGap } = file;
      return isMarkedBinary(path)
        ? listWithoutLines(owner, file)
        : { owner, path, change, surviving, survivalGap };
    }),
  );
});

const commitsWithFiles = extendRecords(attributedCommitRecords, {
  needs: ['repository', 'lines'],
  options: [],
  whyUnknown: whyLinesAreUnknown,
  list: listAllRecords,
  getBase: ({ owner }) => owner,
  fields: {
    path: ({ path }) => path,
    folder: ({ path }) => (path.includes('/') ? path.slice(0, path.indexOf('/')) : '.'),
    kind: ({ path }, context) => getKindFinder(context)(path),
  },
});

/** The lines of every file, whatever the path options say. */
export const allPathRecords: RecordSet<LineRecord, IdentityOption> = {
  ...commitsWithFiles,
  clusterColumn: 'commit',
  columns: {
    commit: ({ owner }) => owner.commit.id,
    path: ({ path }) => path,
    committed_at: ({ owner }) => formatIsoTime(owner.commit.committedAt),
    class: ({ owner }) => owner.attribution.class,
    agents: ({ owner }) => owner.attribution.agents.join(', ') || null,
    kind: ({ path }, context) => getKindFinder(context)(path),
  },
  order: [...(commitsWithFiles.order ?? []), ({ path }) => path],
};

export const hasPathOptions = ({ settings }: Context<PathOption>): boolean =>
  PATH_OPTIONS.some((option) => settings[option]?.length);

const listChosenRecords = oncePerContext((context: Context<IdentityOption | PathOption>) => {
  if (!hasPathOptions(context)) return listAllRecords(context);
  const { paths = [], exclude_paths = [] } = context.settings;
  const [wanted, unwanted] = [paths.map(createPathMatcher), exclude_paths.map(createPathMatcher)];
  const isChosen = memoize((path: string) => {
    const isMatched = (matches: (path: string) => boolean): boolean => matches(path.normalize('NFC'));
    return (wanted.length === 0 || wanted.some(isMatched)) && !unwanted.some(isMatched);
  });
  return listAllRecords(context).filter(({ path }) => isChosen(path));
});

/** The lines of the files that `--paths` and `--exclude-paths` leave in. */
export const lineRecords: RecordSet<LineRecord, IdentityOption | PathOption> = {
  ...allPathRecords,
  options: [...allPathRecords.options, ...PATH_OPTIONS],
  list: listChosenRecords,
};

/** A commit that is not a merge, with what it did to the files that count. */
export interface ChangeRecord {
  readonly owner: AttributedCommit;
  readonly files: readonly LineRecord[];
}

export const countChangedLines = ({ files }: ChangeRecord): number =>
  sum(files, ({ change }) => change && change.added + change.removed);

/** A filter on paths decides which of a commit's files count, and a commit with none of them is left out. */
function listChanges(context: Context): ChangeRecord[] {
  const changed = [...listRecords(lineRecords, context)].filter(({ change }) => change);
  const byOwner = group(changed, ({ owner }) => owner);
  const touched = new Set(listAllRecords(context).flatMap(({ owner, change }) => (change ? owner : [])));
  const isEmpty = (owner: AttributedCommit): boolean => !touched.has(owner) && !hasPathOptions(context);
  return listOwners(context)
    .filter((owner) => !isMergeCommit(owner.commit) && (byOwner.has(owner) || isEmpty(owner)))
    .map((owner) => ({ owner, files: byOwner.get(owner) ?? [] }));
}

export const changeRecords = extendRecords<AttributedCommit, ChangeRecord, IdentityOption, OptionName>(
  attributedCommitRecords,
  {
    needs: lineRecords.needs,
    options: PATH_OPTIONS,
    whyUnknown: whyLinesAreUnknown,
    list: oncePerContext(listChanges),
    getBase: ({ owner }) => owner,
    fields: { path: ({ files }) => files.map(({ path }) => path) },
    // The size of a whole commit is not that of any one path, so it stands in no path's row.
    groupNames: { path: () => null },
  },
);
