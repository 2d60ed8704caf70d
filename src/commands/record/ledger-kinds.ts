/**
 * Recognises each kind of ledger by its first record, so that a record is never added to the wrong file.
 * Every spelling that the ledger's reader accepts is recognised.
 */
import { ATTEMPT_FIELDS } from '../../inputs/attempts/ledger.js';
import { normalizeName, type FieldNames, type Fields } from '../../inputs/files/field-names.js';
import { ITERATION_FIELDS } from '../../inputs/loops/ledger.js';
import { LINE_FIELDS } from '../../inputs/runs/report-line.js';
import { ATTEMPT_FORMAT } from '../../model/attempts/attempt.js';
import { ITERATION_FORMAT } from '../../model/loops/iteration-record.js';
import type { LedgerKind } from '../../writing/append.js';

/** Lists which of `fields` the record has, under their own name or an alias. */
function findFields(record: Fields, fields: FieldNames): Set<string> {
  const keys = new Set(Object.keys(record).map(normalizeName));
  const found = Object.entries(fields).filter(([field, aliases]) =>
    [field, ...aliases].some((name) => keys.has(normalizeName(name))),
  );
  return new Set(found.map(([field]) => field));
}

/** Returns the recount format that a record declares. That overrules whatever its fields suggest. */
function findFormat({ schema }: Fields): string | undefined {
  return typeof schema === 'string' && schema.startsWith('recount.') ? schema : undefined;
}

export const ATTEMPT_LEDGER: LedgerKind = {
  name: 'a ledger of attempts',
  firstKeys: ['task', 'started_at'],
  isFirstRecord(record) {
    const found = findFields(record, ATTEMPT_FIELDS);
    const hasAttemptField = ['task', 'progress', 'artifacts', 'result_sha'].some((field) => found.has(field));
    return (
      (findFormat(record) ?? ATTEMPT_FORMAT) === ATTEMPT_FORMAT && found.has('started_at') && hasAttemptField
    );
  },
};

export const ITERATION_LOG: LedgerKind = {
  name: 'a log of iterations',
  firstKeys: ['iteration'],
  isFirstRecord(record) {
    const found = findFields(record, ITERATION_FIELDS);
    const isNumbered = found.has('iteration') || found.has('round');
    return (findFormat(record) ?? ITERATION_FORMAT) === ITERATION_FORMAT && isNumbered;
  },
};

/**
 * A run id is not enough, since two other things have one: a contract, which also has a write scope, and a
 * GitHub job, which has no other field of a run report.
 */
function isRunLine(record: Fields): boolean {
  const found = findFields(record, LINE_FIELDS);
  return found.has('run_id') && found.size > 1 && !('write_scope' in record) && !findFormat(record);
}

export const RUN_REPORT: LedgerKind = {
  name: 'a run report',
  firstKeys: ['run_id'],
  isFirstRecord: isRunLine,
};

/**
 * A file for `attest --out`. A run report is accepted too, because it may hold envelopes on their own lines.
 */
export const ENVELOPES: LedgerKind = {
  name: 'a file of signed stages',
  firstKeys: [],
  isFirstRecord: (record) => ('payloadType' in record && 'signatures' in record) || isRunLine(record),
};
