/** Cuts attempts at the cutoff. An attempt that was still running then is kept, but its outcome is unknown. */
import {
  combineAnswers,
  internSigns,
  UNKNOWN_OUTCOME,
  type Attempt,
  type RecordedAttempt,
  type RecordedAttempts,
  type ProgressSigns,
  type Turn,
} from '../model/attempts/attempt.js';
import { formatCount } from '../base/readable.js';
import { mergeDuplicates } from './attempt-duplicates.js';
import type { Boundary, OtherEvidence } from './boundary.js';
import { listPullRequestAttempts } from './pull-request-attempts.js';

/** Returns what git found about a turn's commits, unless one is dated after the cutoff. A clone made then lacks it. */
function getCheck({ checked }: Turn, { admit }: Boundary): Turn['checked'] {
  return admit(checked?.at) === null ? undefined : checked;
}

/** Works out an attempt's signs of progress from those of its turns, such as the prompts of one session. */
function combineSigns(turns: readonly Turn[], boundary: Boundary): ProgressSigns {
  const signs = turns.map((turn) => getCheck(turn, boundary)?.signs ?? turn.signs);
  if (signs.length === 1 && signs[0]) return internSigns(signs[0]);
  const combine = (rule: keyof ProgressSigns): boolean | null =>
    combineAnswers(signs.map((answers) => answers[rule]));
  return internSigns({
    'work-file': combine('work-file'),
    'head-moved': combine('head-moved'),
    'edit-or-commit': combine('edit-or-commit'),
    declared: combine('declared'),
  });
}

function cutAttempt(
  { source, role, task, named, turns }: RecordedAttempt,
  boundary: Boundary,
): Attempt | undefined {
  const { admit } = boundary;
  const startedAt = admit(turns[0].startedAt);
  const hasStarted = (turn: Turn): boolean => admit(turn.startedAt) !== null;
  const last = turns.findLast(hasStarted);
  if (startedAt === null || !last) return undefined;
  const endedAt = admit(last.endedAt);
  // In a ledger, a later line about an attempt replaces the earlier ones. In a log, the turns add up.
  const counted = source === 'ledger' ? [last] : turns.filter(hasStarted);
  const isRunning = last.endedAt !== null && endedAt === null;
  const { artifacts, failure, costUsd } = isRunning ? UNKNOWN_OUTCOME : last;
  const isChecked = !isRunning && counted.some((turn) => getCheck(turn, boundary));
  return {
    source,
    role,
    task: named && admit(named.at) !== null ? named.task : task,
    startedAt,
    endedAt,
    isInWindow: boundary.isInWindow(startedAt),
    signs: isRunning ? UNKNOWN_OUTCOME.signs : combineSigns(counted, boundary),
    artifacts,
    failure,
    costUsd,
    hasHiddenEdit: isRunning ? undefined : counted.some(({ hasHiddenEdit }) => hasHiddenEdit),
    changes: isChecked ? counted.flatMap((turn) => getCheck(turn, boundary)?.changes ?? []) : null,
  };
}

/**
 * Returns the attempts that had started by the cutoff, in no particular order. Those from before `--since` are
 * included, because a streak may have begun with them.
 */
export function cutAttempts(
  { recorded, nameIssueTask }: RecordedAttempts,
  boundary: Boundary,
  { listAllPrs }: Pick<OtherEvidence, 'listAllPrs'>,
): { attempts: readonly Attempt[] } {
  const attempts = recorded
    .map((attempt) => cutAttempt(attempt, boundary))
    .filter((attempt) => attempt !== undefined);
  if (attempts.length < recorded.length) {
    const message = `Left out: ${formatCount(recorded.length - attempts.length, 'attempt')} that started after the cutoff.`;
    boundary.remark({ code: 'attempts-after-cutoff', level: 'note', message });
  }
  if (nameIssueTask && listAllPrs)
    for (const attempt of listPullRequestAttempts(listAllPrs(), boundary, nameIssueTask))
      attempts.push(attempt);
  const distinct = mergeDuplicates(attempts);
  if (distinct.length < attempts.length) {
    const message = `Counted once: ${formatCount(attempts.length - distinct.length, 'attempt')} that another kind of record also shows.`;
    boundary.remark({ code: 'attempts-merged', level: 'note', message });
  }
  return { attempts: distinct };
}
