import { existsSync } from 'node:fs';
import { openInputs } from '../inputs/files/inputs.js';
import { readLoops } from '../inputs/iterations/read.js';
import { isoTime } from '../model/calendar.js';
import { invalid } from '../model/errors.js';
import { ITERATION_FORMAT, iterationSchema, type IterationRecord } from '../model/iteration-record.js';
import type { Iteration } from '../model/iteration.js';
import { recordIterationOptions, type RecordIterationOptions } from '../options/iteration-record.js';
import { parseOptions } from '../options/parse.js';
import { appendRecord } from './append.js';
import { instantOf } from './instant.js';

/** The numbers and units that a loop has used. Reading the ledger also keeps a record out of some other file. */
async function recorded(path: string, name: string | null, tz: string): Promise<readonly Iteration[]> {
  if (!existsSync(path)) return [];
  const loops = await readLoops(openInputs({ base: '.', tz }), [{ path }], {});
  if (loops.some(({ isForeign }) => isForeign)) {
    throw invalid({
      code: 'not-a-ledger',
      message: "this log is in another program's format",
      remedy: 'Name a new file that ends in .jsonl.',
      place: { path },
    });
  }
  return loops.find((loop) => loop.name === name)?.iterations ?? [];
}

/** Checks one iteration and adds it to a ledger. Resolves to the record that was written. */
export async function recordIteration(options: RecordIterationOptions): Promise<IterationRecord> {
  const { iterations: path, tz, at, iteration, ...fields } = parseOptions(recordIterationOptions, options);
  if (
    fields.gate &&
    fields.exit_code !== undefined &&
    (fields.gate === 'pass') !== (fields.exit_code === 0)
  ) {
    throw invalid({
      code: 'conflicting-options',
      message: `gate is ${fields.gate}, but exit_code is ${fields.exit_code}`,
      remedy: 'Give one of the two.',
    });
  }
  const earlier = await recorded(path, fields.loop || null, tz);
  const isTaken = ({ number, unit, round }: Iteration): boolean =>
    number === iteration && (unit ?? '') === (fields.unit ?? '') && (round ?? '') === (fields.round ?? '');
  // Two versions of one iteration would leave the whole ledger unreadable.
  if (earlier.some(isTaken)) {
    throw invalid({
      code: 'duplicate-iteration',
      message: `iteration ${iteration} is already recorded`,
      remedy:
        'Leave out --iteration to take the next number. For a new run, name another file, or give --loop.',
      place: { path },
    });
  }
  const record = parseOptions(iterationSchema, {
    schema: ITERATION_FORMAT,
    iteration: iteration ?? earlier.reduce((last, { number }) => Math.max(last, number), 0) + 1,
    ...(at !== undefined && { at: isoTime(instantOf('at', at, tz)) }),
    ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== '' && value !== undefined)),
    // An empty variable means that no checkpoint was saved, which is not the same as not saying.
    ...(fields.checkpoint === '' && { checkpoint: 'no' }),
  });
  await appendRecord(path, record);
  return record;
}
