/**
 * Generates a synthetic week of attempts with the figures that one team published: 931 attempts on 663 tasks,
 * 24 stalled tasks, 54 wasted attempts, a longest streak of 11, and 16 avoidable attempts. The team's data is
 * private, so the streaks here are made up to fit those figures.
 */
import type { AttemptRecord } from '../../model/attempts/attempt-record.js';
import { ATTEMPT_FORMAT } from '../../model/attempts/attempt.js';
import { formatIsoTime } from '../../base/calendar.js';
import { sortedBy } from '../../base/order.js';
import { createRandom, times } from './random.js';
import { toJsonLines, type EvidenceGenerator } from './sample.js';
import { CUTOFF, DAY, HOUR, MINUTE } from './plan.js';

/** How many tasks have each history: `n` is an attempt without progress, and `y` one with. */
const HISTORIES: readonly (readonly [tasks: number, history: string])[] = [
  [1, 'n'.repeat(11)],
  [8, 'nnnnn'],
  [1, 'nnnnny'],
  [4, 'nnnn'],
  [7, 'nnn'],
  [3, 'nnny'],
  [30, 'nny'],
  [70, 'ny'],
  [56, 'yy'],
  [483, 'y'],
];

const FAILURES = ['tests: timeout', 'lint: unused import', 'merge conflict', 'permission denied'] as const;

export const generateAttempts: EvidenceGenerator = () => {
  const random = createRandom('attempts');
  const histories = random.shuffle(HISTORIES.flatMap(([tasks, history]) => times(tasks, () => history)));
  const week = histories.flatMap((history, index) => {
    const first = CUTOFF - 7 * DAY + random.between(1, 6 * 24 * 60) * MINUTE;
    const failure = history.startsWith('nnnnn') ? random.pick(FAILURES) : undefined;
    return times(history.length, (nth): AttemptRecord => {
      const progress = history[nth] === 'y';
      const start = first + nth * HOUR;
      return {
        schema: ATTEMPT_FORMAT,
        task: `TASK-${index + 1}`,
        started_at: formatIsoTime(start),
        ended_at: formatIsoTime(start + random.between(3, 40) * MINUTE),
        progress,
        ...(failure && !progress && { failure }),
        cost_usd: random.between(20, 400) / 100,
      };
    });
  });
  const afterCutoff = times(3, (nth) => ({
    task: 'TASK-1',
    started_at: formatIsoTime(CUTOFF + (nth + 1) * HOUR),
    progress: false,
  }));
  const rows = sortedBy(
    [...week, ...afterCutoff],
    (row) => row.started_at,
    (row) => row.task,
  );
  return { files: { 'attempts.jsonl': toJsonLines(rows) }, config: { attempts: ['attempts.jsonl'] } };
};
