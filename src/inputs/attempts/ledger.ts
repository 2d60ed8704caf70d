/**
 * Reads a ledger of attempts: recount's own format with one record for each attempt, or any tracker's table
 * that `--columns` maps to it.
 */
import { invalid } from '../../base/errors.js';
import { groupedBy, sortedBy } from '../../base/order.js';
import type { attemptSchema } from '../../model/attempts/attempt-record.js';
import {
  ATTEMPT_FORMAT,
  COMMIT_ID,
  ROLES,
  internSigns,
  type RecordedAttempt,
} from '../../model/attempts/attempt.js';
import { fieldError, isBlank, parseCount, parseYesNo } from '../files/cell-values.js';
import type { FieldNames, Fields } from '../files/field-names.js';
import { createOptionalField, invalidValue, oneOf, optional, optionalText } from '../files/fields.js';
import type { InputFile } from '../files/input-file.js';
import { checkFormat, defineRecord, parseRecord } from '../files/record-schema.js';
import { compareHeads, NO_WORK } from './compare-heads.js';
import { joinWithoutCopies, type AttemptContext, type AttemptFormat } from './format.js';

export const ATTEMPT_FIELDS: FieldNames<Exclude<keyof typeof attemptSchema.shape, 'schema'>> = {
  task: ['task_id', 'issue', 'ticket'],
  attempt_id: [],
  started_at: ['started', 'start', 'start_time'],
  ended_at: ['ended', 'end', 'end_time', 'finished_at', 'finished'],
  role: [],
  progress: [],
  artifacts: ['artifact_count'],
  base_sha: [],
  result_sha: [],
  failure: [],
  cost_usd: ['cost'],
};

const commitId = createOptionalField<string>((value) => {
  const id = String(value).trim();
  return COMMIT_ID.test(id) ? id : invalidValue('expected 4 to 64 hexadecimal digits');
});

/** recount's own CSV output writes `unknown` for progress that is not known. */
const isWordUnknown = (value: unknown): boolean =>
  typeof value === 'string' && /^\s*unknown\s*$/i.test(value);

const ledgerRowSchema = defineRecord(({ time, optionalTime, optionalAmount }) => ({
  task: optionalText,
  attempt_id: optionalText,
  started_at: time,
  ended_at: optionalTime,
  role: optional(oneOf(ROLES, { agent: 'worker', person: 'human' })),
  progress: createOptionalField(parseYesNo, (value) => isBlank(value) || isWordUnknown(value)),
  artifacts: createOptionalField(parseCount),
  base_sha: commitId,
  result_sha: commitId,
  failure: optionalText,
  cost_usd: optionalAmount,
}));

interface LedgerRow {
  readonly id: string | undefined;
  readonly attempt: RecordedAttempt;
}

/** Many other kinds of file have a start time, so that alone does not make a record an attempt. */
function isLedgerRow(row: Fields, file: InputFile): boolean {
  const found = file.matchKeys(Object.keys(row), ATTEMPT_FIELDS);
  const hasProgress = ['progress', 'artifacts', 'result_sha'].some((field) => found.has(field));
  return found.has('task') || (found.has('started_at') && hasProgress);
}

/**
 * Whether the row is an issue that nobody has started, which a tracker's table also lists. Under recount's
 * own header `started_at`, an empty start is an error instead.
 */
function isNotStarted(row: Fields, renamed: Fields): boolean {
  const isEmpty = (field: string): boolean => field === 'task' || isBlank(renamed[field]);
  return 'started_at' in renamed && !('started_at' in row) && Object.keys(ATTEMPT_FIELDS).every(isEmpty);
}

function parseLedgerRow(row: Fields, file: InputFile, line: number, { naming }: AttemptContext): LedgerRow {
  const place = { path: file.path, line };
  checkFormat(row, ATTEMPT_FORMAT, 'a ledger of attempts', place);
  const record = parseRecord(ledgerRowSchema, row, file, line);
  if (record.ended_at !== undefined && record.ended_at < record.started_at) {
    throw fieldError(place, 'ended_at', row.ended_at, {
      code: 'invalid-field',
      message: 'is before started_at',
      remedy: 'Correct it, giving both a time of day and a zone, or leave it empty.',
    });
  }
  const { signs, range } = compareHeads(record.base_sha, record.result_sha);
  const declared = record.progress ?? null;
  const turn = {
    startedAt: record.started_at,
    endedAt: record.ended_at ?? null,
    signs: internSigns({ ...signs, declared }),
    commits: range && { ranges: [range], otherSigns: { ...NO_WORK, declared } },
    artifacts: record.artifacts ?? null,
    failure: record.failure?.toWellFormed() ?? null,
    costUsd: record.cost_usd ?? null,
  };
  const task = record.task === undefined ? naming.fallback : naming.fromRecord(record.task);
  const role = record.role ?? 'worker';
  return { id: record.attempt_id, attempt: { source: 'ledger', role, task, turns: [turn] } };
}

/**
 * Joins the rows that have the same id, task, role and start into one attempt. A later row is an update that
 * takes effect at its own end time, so that it cannot change a figure at an earlier cutoff.
 */
function joinUpdates(rows: readonly LedgerRow[]): RecordedAttempt[] {
  const getKey = ({ id, attempt: { task, role, turns } }: LedgerRow): string =>
    JSON.stringify([id, task, role, turns[0].startedAt]);
  const rowsWithId = rows.filter(({ id }) => id !== undefined);
  const joined = groupedBy(rowsWithId, getKey).flatMap(([, sameAttempt]): RecordedAttempt[] => {
    const [first, ...later] = sortedBy(
      sameAttempt.map(({ attempt }) => attempt),
      ({ turns }) => turns[0].endedAt ?? -Infinity,
      (attempt) => JSON.stringify(attempt),
    );
    const updates = later.map(({ turns: [turn] }) => ({
      ...turn,
      startedAt: turn.endedAt ?? turn.startedAt,
    }));
    return first ? [{ ...first, turns: [first.turns[0], ...updates] }] : [];
  });
  return rows
    .filter(({ id }) => id === undefined)
    .map(({ attempt }) => attempt)
    .concat(joined);
}

export interface AttemptLedgerFormat extends AttemptFormat {
  /** The ledgers read so far. */
  readonly files: readonly AttemptLedgerFile[];
}

interface AttemptLedgerFile {
  readonly path: string;
  readonly rows: LedgerRow[];
  hasTaskField: boolean;
  /** How many of its rows were issues with no attempt. */
  notStartedCount: number;
}

export function createLedgerFormat(context: AttemptContext): AttemptLedgerFormat {
  const files: AttemptLedgerFile[] = [];
  return {
    files,
    open(first, file) {
      if (!isLedgerRow(first, file)) return undefined;
      const rename = file.createRenamer(ATTEMPT_FIELDS);
      const ledger: AttemptLedgerFile = {
        path: file.path,
        rows: [],
        hasTaskField: false,
        notStartedCount: 0,
      };
      files.push(ledger);
      return (row, line) => {
        const renamed = rename(row);
        ledger.hasTaskField ||= 'task' in renamed;
        if (isNotStarted(row, renamed)) ledger.notStartedCount++;
        else ledger.rows.push(parseLedgerRow(renamed, file, line, context));
      };
    },
    listAttempts() {
      const withoutTasks = context.naming.fallback === null && files.find((file) => !file.hasTaskField);
      if (!withoutTasks) return joinUpdates(joinWithoutCopies(files.map(({ rows }) => rows)));
      throw invalid({
        code: 'missing-field',
        message: 'task is missing',
        remedy: 'Say what it is called with --columns task=<header>, or give --default-task.',
        place: { path: withoutTasks.path },
      });
    },
  };
}
