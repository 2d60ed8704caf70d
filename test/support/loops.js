import { join } from 'node:path';
import { gateLoop } from '../../src/index.js';
import { auditOf } from './audit.js';
import { ROOT } from './cli.js';
import { scratch } from './scratch.js';

export const LOOP_FIXTURES = join(ROOT, 'fixtures/loops');

export const KEPT = { gate: 'pass', action: 'keep' };
export const REVERTED = { gate: 'fail', action: 'revert' };

/** Rows numbered from 1, or from the first row's own number. Text is a file as it is. */
export function logOf(rows) {
  const first = rows[0]?.iteration ?? 1;
  return typeof rows === 'string' ? rows : rows.map((row, index) => ({ iteration: first + index, ...row }));
}

export const auditLoop = (rows, options) =>
  auditOf({ iterations: logOf(rows) }, { only: 'loop', ...options });

export const gateOn = (rows, options) =>
  gateLoop({ iterations: join(scratch({ log: logOf(rows) }), 'log'), ...options });

/** Each finding as `code@iteration`. */
export const placesOf = ({ findings }) => findings.map(({ code, iteration }) => `${code}@${iteration}`);

export const columnOf = ({ tables }, id, column) => tables[`loop.${id}`].rows.map((row) => row[column]);

export const checkOf = ({ tables }, code) => tables['loop.checks'].rows.find(({ check }) => check === code);
