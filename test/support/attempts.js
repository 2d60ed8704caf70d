import fc from 'fast-check';
import { at } from './audit.js';

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

/** `y`, `n` and `?` are a worker's progress, `Y` and `N` an auditor's, and `H` is a takeover. */
const MARKS = {
  y: { progress: true },
  n: { progress: false },
  '?': {},
  Y: { role: 'auditor', progress: true },
  N: { role: 'auditor', progress: false },
  H: { role: 'human' },
};

/** Ledger rows for `{ task: 'nny' }`. A task's attempts start 100 seconds apart, and take 50. */
export function ledgerOf(histories) {
  return Object.entries(histories).flatMap(([task, marks]) =>
    Array.from(marks, (mark, nth) => ({
      task,
      started_at: at(nth * 100),
      ended_at: at(nth * 100 + 50),
      ...MARKS[mark],
    })),
  );
}

const anyHistory = fc.string({
  unit: fc.constantFrom(...'nnnnnnyy??YNH'.split('')),
  minLength: 1,
  maxLength: 12,
});

export const anyHistories = fc.dictionary(fc.constantFrom('A', 'B', 'C'), anyHistory, { minKeys: 1 });
