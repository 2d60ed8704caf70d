/**
 * Decides whether a pull request is open, closed or merged, and when. Its state, flags and times can
 * contradict each other, and docs/pull-requests.md ("Merged or not") lists the rules for that.
 */
import { memoize } from '../../../base/memoize.js';
import type { ExportedPullRequest } from '../../../model/prs/pull-request.js';
import { isBlank, parseYesNo } from '../../files/cell-values.js';
import { normalizeName, isFields } from '../../files/field-names.js';
import type { RawRow } from './raw-row.js';
import { parseList } from './timeline.js';
import { asText, type ValueReaders } from './values.js';

type Row = ExportedPullRequest;
export type PullRequestOutcome = Pick<Row, 'state' | 'mergedAt' | 'closedAt'>;

/**
 * What a state word means. `declined` is closed without a merge. `closed` may be either: REST uses it for
 * merged ones too.
 */
type StateMeaning = 'open' | 'closed' | 'declined' | 'merged';

const STATE_WORDS = [
  ['open', /^(?:open|opened|reopened|locked|draft|active|new)$/],
  ['closed', /^closed$/],
  ['declined', /^(?:declined|abandoned|superseded|rejected|cancell?ed|withdrawn|discarded)$/],
  ['declined', /^closed(?:unmerged|notmerged|withoutmerge)$/],
  ['merged', /^(?:merged|completed)$/],
] as const;

/** These words rule out a merge, but only the close time can then show whether it is open or closed. */
const NOT_MERGED = /^\s*(?:un|not[ _-]?)merged\s*$/i;

const parseStateWord = memoize(
  (word: string) => STATE_WORDS.find(([, words]) => words.test(normalizeName(word)))?.[0] ?? null,
);

export function findMeaning(state: unknown): StateMeaning | undefined {
  return typeof state === 'string' ? (parseStateWord(state) ?? undefined) : undefined;
}

/**
 * A column called `Merged` or `Closed` may hold either yes/no or a time. Returns the value only if it is not
 * yes/no.
 */
function ifTime(value: unknown): unknown {
  return isBlank(value) || typeof parseYesNo(value) === 'boolean' ? undefined : value;
}

export function getMergeTimeCell(raw: RawRow): unknown {
  return raw.merged_at === undefined ? ifTime(raw.merged) : raw.merged_at;
}

/** Whether the row itself says that it was not merged, so that it needs no merge time. */
function isStatedUnmerged({ state, merged }: RawRow): boolean {
  const meaning = findMeaning(state);
  if (meaning === 'open' || meaning === 'declined') return true;
  if (meaning === undefined && typeof state === 'string' && NOT_MERGED.test(state)) return true;
  return meaning !== 'merged' && merged !== undefined && parseYesNo(merged) === false;
}

/**
 * What a row with no merge time says became of it. `closed` may or may not include merged, and `flagged-merged` comes
 * from a yes/no field, so it does not show which.
 */
export type StatedOutcome = 'merged' | 'flagged-merged' | 'unmerged' | 'closed' | 'unknown';

export const UNKNOWN_STATE = {
  code: 'invalid-field',
  message: 'does not say whether the pull request was merged, and the export has no merge times',
  remedy: 'Write open, closed or merged.',
};

export function findStatedOutcome(raw: RawRow): StatedOutcome {
  if (isStatedUnmerged(raw)) return 'unmerged';
  const meaning = findMeaning(raw.state);
  if (meaning === 'merged') return meaning;
  if (parseYesNo(raw.merged) === true) return 'flagged-merged';
  return meaning === 'closed' ? meaning : 'unknown';
}

/** Such a cell cannot be a time. People type `open` or `not yet` in the end time of a pull request that is still open. */
export const isTextWithoutDigits = (cell: unknown): boolean => typeof cell === 'string' && !/\d/.test(cell);

/**
 * A state that means "not merged" overrules a merge time. That time is then used as the close time, if there
 * is no other.
 */
export function readOutcome(raw: RawRow, values: ValueReaders): PullRequestOutcome {
  const mergeCell = getMergeTimeCell(raw);
  const closeCell = raw.closed_at === undefined ? ifTime(raw.closed) : raw.closed_at;
  const meaning = findMeaning(raw.state);
  const isOpen = meaning === 'open';
  const mergeTime = isOpen && isTextWithoutDigits(mergeCell) ? null : values.time('merged_at', mergeCell);
  const closeTime =
    closeCell === mergeCell
      ? mergeTime
      : isOpen && isTextWithoutDigits(closeCell)
        ? null
        : values.time('closed_at', closeCell);
  const closedAt = closeCell === undefined ? undefined : closeTime;
  const state = meaning === 'declined' ? 'closed' : meaning;
  if (isStatedUnmerged(raw)) {
    if (mergeTime === null || state === undefined) return { state, mergedAt: null, closedAt };
    return { state, mergedAt: null, closedAt: state === 'open' ? null : (closedAt ?? mergeTime) };
  }
  const isFlagged = raw.merged !== undefined && parseYesNo(raw.merged) === true;
  const isMerged = isFlagged || (mergeTime !== null && state === 'closed');
  return { state: isMerged ? 'merged' : state, mergedAt: mergeTime, closedAt };
}

/**
 * Corrects rows that are `closed` but have a merge time, once the whole file has been read. If the file calls
 * other rows `merged`, then `closed` means not merged there, and the merge time is really the close time.
 *
 * Upper and lower case are judged separately, because one file may join two exports: gh writes `MERGED` and
 * `CLOSED`, while REST writes `closed` for both.
 */
export function createClosedStateTracker(): {
  readonly addRow: (raw: RawRow, index: number) => void;
  readonly correctRows: (rows: Row[]) => void;
} {
  const closedWithMergeTime = { lower: new Array<number>(), other: new Array<number>() };
  const landed = new Set<number>();
  const casesOfMerged = new Set<'lower' | 'other'>();
  return {
    addRow(raw, index) {
      const meaning = findMeaning(raw.state);
      if (meaning !== 'merged' && meaning !== 'closed') return;
      const letterCase = /[A-Z]/.test(String(raw.state)) ? 'other' : 'lower';
      if (meaning === 'merged') casesOfMerged.add(letterCase);
      else if (!isBlank(raw.merged_at) && parseYesNo(raw.merged) !== true) {
        closedWithMergeTime[letterCase].push(index);
        if (hasLandingMark(raw)) landed.add(index);
      }
    },
    correctRows(rows) {
      for (const index of [...casesOfMerged].flatMap((letterCase) => closedWithMergeTime[letterCase])) {
        const row = rows[index];
        if (!row || row.mergedAt === null) continue;
        rows[index] = {
          ...row,
          state: 'closed',
          mergedAt: null,
          closedAt: row.closedAt ?? row.mergedAt,
          mergedBy: row.mergedBy && null,
          mergeCommit: row.mergeCommit && null,
          isLandedByBot: landed.has(index) || undefined,
        };
      }
    },
  };
}

/** bors adds this prefix to the title of a pull request that it squashed and then closed. */
const LANDED_TITLE = /^\s*\[Merged by Bors\]/i;
/** The labels that the bots of PyTorch, Meta, Graphite and OpenJDK add to a pull request that they landed. */
const LANDED_LABEL = /^\s*(?:merged|externally-merged|integrated)\s*$/i;

/** Reads label names from a list of names or objects, or from a cell that holds such a list as text. */
function listLabels(labels: unknown): string[] {
  const items = parseList(labels)?.items;
  if (items)
    return items.flatMap((label) => asText(isFields(label) ? (label.name ?? label.title) : label) ?? []);
  const cell = asText(labels) ?? '';
  const printedNames = [...cell.matchAll(/'name': ?'([^']*)'/g)].map(([, name = '']) => name);
  return printedNames.length > 0 ? printedNames : cell.split(/[,;|[\]{}'"\n]/);
}

/**
 * Whether a queue or a bot landed the work and then closed the pull request, which the forge shows as not
 * merged. Returns undefined if the pull request was not closed unmerged, or if the export has no labels to
 * tell by.
 */
export function readLandedByBot(
  raw: RawRow,
  { state, mergedAt, closedAt }: PullRequestOutcome,
  values: ValueReaders,
): boolean | undefined {
  if (raw.recountFields) return values.yesNo('landed_by_bot', raw.recountFields.landed_by_bot) ?? undefined;
  const isClosedUnmerged = state ? state === 'closed' : typeof closedAt === 'number' && mergedAt === null;
  return isClosedUnmerged ? hasLandingMark(raw) : undefined;
}

function hasLandingMark(raw: RawRow): boolean | undefined {
  if (LANDED_TITLE.test(asText(raw.title) ?? '')) return true;
  if (raw.labels === undefined) return undefined;
  return listLabels(raw.labels).some((label) => LANDED_LABEL.test(label));
}
