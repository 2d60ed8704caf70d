/**
 * Reads `autoresearch.jsonl`. A `config` row starts each segment of the loop, and one row follows for each
 * iteration.
 */
import * as z from 'zod';
import { COMMIT_ID } from '../../model/attempts/attempt.js';
import type { Direction } from '../../model/loops/iteration.js';
import { count, optional, optionalText } from '../files/fields.js';
import { defineRecord, parseRecord } from '../files/record-schema.js';
import { direction, interpretStatus, status, type LogFormat } from './format.js';

const FIELDS = { type: [], bestDirection: [], run: [], commit: [], metric: [], status: [], timestamp: [] };

const configRowSchema = z.object({ bestDirection: optional(direction) });

const runRowSchema = defineRecord(({ number, optionalTime }) => ({
  run: count,
  commit: optionalText,
  metric: optional(number),
  status,
  timestamp: optionalTime,
}));

export const autoresearchFormat: LogFormat = (first, file) => {
  const rename = file.createRenamer(FIELDS);
  const firstRecord = rename(first);
  const isRun = ['run', 'metric', 'status'].every((field) => field in firstRecord);
  if (firstRecord.type !== 'config' && !isRun) return undefined;
  let segment = 0;
  let hasRuns = false;
  let bestDirection: Direction | undefined;
  return (rawRecord, line) => {
    const record = rename(rawRecord);
    if (record.type === 'config') {
      if (hasRuns) segment++;
      hasRuns = false;
      bestDirection = parseRecord(configRowSchema, record, file, line).bestDirection;
      return undefined;
    }
    if (typeof record.type === 'string' && !('run' in record) && !('status' in record)) return undefined;
    hasRuns = true;
    const run = parseRecord(runRowSchema, record, file, line);
    // An iteration that is not kept is never committed, and its row just names the commit that HEAD was at.
    const commit = run.status === 'keep' && COMMIT_ID.test(run.commit ?? '') ? run.commit : undefined;
    const outcome = interpretStatus(run.status, run.metric);
    const iteration = { number: run.run, at: run.timestamp, commit, ...outcome };
    return { iteration, line, segment, pattern: 'eval', direction: bestDirection };
  };
};
