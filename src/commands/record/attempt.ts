/** `recount record attempt`: adds one attempt to a ledger. */
import { attemptSchema, type AttemptRecord } from '../../model/attempts/attempt-record.js';
import { ATTEMPT_FORMAT } from '../../model/attempts/attempt.js';
import { formatIsoTime } from '../../base/calendar.js';
import { recordAttemptOptions, type RecordAttemptOptions } from '../../options/attempt-record.js';
import { invalidOption, parseOptions } from '../../options/parse.js';
import { appendRecord } from '../../writing/append.js';
import { parseTimeOption } from './time-option.js';
import { ATTEMPT_LEDGER } from './ledger-kinds.js';

/** Checks one attempt and adds it to a ledger. Resolves to the record that was written. */
export async function recordAttempt(options: RecordAttemptOptions): Promise<AttemptRecord> {
  const settings = parseOptions(recordAttemptOptions, options);
  const { attempts, force, tz, started_at, ended_at, failure, ...fields } = settings;
  const endedAt = ended_at === undefined ? undefined : parseTimeOption('ended_at', ended_at, tz);
  const startedAt = parseTimeOption('started_at', started_at, tz);
  if (endedAt !== undefined && endedAt < startedAt) {
    throw invalidOption('ended_at is before started_at', 'Check both times, and their zones.');
  }
  // With an id, the attempt can be recorded again when it ends, so its result may still come.
  const resultMayFollow = fields.attempt_id !== undefined && fields.result_sha === undefined;
  if ((fields.base_sha === undefined) !== (fields.result_sha === undefined) && !resultMayFollow) {
    throw invalidOption(
      'base_sha and result_sha need each other',
      'Give both, even if they are the same, or neither.',
    );
  }
  const record = parseOptions(attemptSchema, {
    schema: ATTEMPT_FORMAT,
    ...fields,
    started_at: formatIsoTime(startedAt),
    ...(endedAt !== undefined && { ended_at: formatIsoTime(endedAt) }),
    ...(failure && { failure }),
  });
  await appendRecord(attempts, record, { kind: ATTEMPT_LEDGER, inputs: [], force });
  return record;
}
