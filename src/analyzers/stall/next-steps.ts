/** Proposes the stall exit, if it would have saved attempts, and at least as many as it cut tasks short. */
import { quote } from 'shlex';
import { formatCount } from '../../base/readable.js';
import type { ProposeSteps } from '../../metrics/next-step.js';
import { describePart } from '../common/headlines.js';
import { listEvidenceFlags } from '../common/step-commands.js';
import { attemptRecords } from './records.js';

export const proposeStallSteps: ProposeSteps = ({ metrics, tables, subject }) => {
  const { value: stalled, n: tasks } = metrics['stall.stalled_tasks'] ?? {};
  const replay = tables['stall.what_if']?.rows.find(({ in_use }) => in_use);
  if (typeof stalled !== 'number' || !tasks || !replay) return [];
  const [saved, cutShort] = [Number(replay.attempts_saved), Number(replay.tasks_cut_short)];
  const figures = { figure: 'stall.stalled_tasks', value: stalled, of: tasks };
  const found = `${describePart(stalled, tasks, 'task')} stalled`;
  if (stalled === 0) return [{ kind: 'nothing-to-catch', ...figures, found: `${found}.` }];
  if (saved <= 0)
    return [
      {
        kind: 'nothing-to-catch',
        ...figures,
        found: `${found}, but the stall exit would have saved no attempt.`,
      },
    ];
  const savings = `would have saved about ${formatCount(saved, 'attempt')}`;
  const losses = `cut short ${formatCount(cutShort, 'task')} that an agent went on to advance`;
  if (saved < cutShort)
    return [
      {
        kind: 'nothing-to-catch',
        ...figures,
        found: `${found}, but the stall exit ${savings} and ${losses}.`,
      },
    ];
  const worstTask = String(tables['stall.worst_tasks']?.rows[0]?.task);
  const flags = listEvidenceFlags(
    subject,
    subject.options.pr_attempts ? ['attempts', 'prs'] : ['attempts'],
    attemptRecords.options,
  );
  return [
    {
      kind: 'add-gate',
      step: 'stall-gate',
      action: 'Ask the stall gate before each retry',
      ...figures,
      found: `${found}, wasting ${formatCount(metrics['stall.wasted']?.value ?? 0, 'attempt')}. The command asks whether the worst may be tried again.`,
      effect: `The gate ${savings}. It would have called ${formatCount(Number(replay.auditors_called), 'auditor')}, handed over to a person ${formatCount(Number(replay.handovers), 'time')}, and ${losses}.`,
      caught: stalled,
      cost: cutShort,
      command: ['recount gate stall', `--task=${quote(worstTask)}`, ...flags].join(' '),
    },
  ];
};
