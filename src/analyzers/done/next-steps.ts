/** Proposes the DONE gate, if enough claims of DONE were false. */
import { quote } from 'shlex';
import { formatCount, formatNumber } from '../../base/readable.js';
import type { Context } from '../../metrics/index.js';
import type { ProposedStep, ProposeSteps } from '../../metrics/next-step.js';
import { describePart } from '../common/headlines.js';
import { formatInitCommand, hasGatesSetUp } from '../common/step-commands.js';

/** The gate costs a recorded test run for every claim, so it is not proposed for a rarer fault than this. */
const MIN_FALSE_RATE = 0.01;

function proposeOtherBranch({ snapshot }: Context): ProposedStep[] {
  const elsewhere = snapshot.tasks?.elsewhere.find((each) => each.place === 'branch');
  if (!elsewhere) return [];
  return [
    {
      kind: 'export-more',
      step: 'audit-task-branch',
      action: 'Audit the branch that holds the tasks',
      found: `The Beads issues are kept on the branch ${elsewhere.branch}, so no claim of DONE is counted here.`,
      figure: 'done.claims',
      value: null,
      of: null,
      effect: 'It shows how often a task was marked done and then taken back.',
      command: `recount audit --tasks --only done --ref=${quote(elsewhere.branch)}`,
    },
  ];
}

export const proposeDoneSteps: ProposeSteps = (report, context) => {
  const { value, n: claims } = report.metrics['done.false'] ?? {};
  if (typeof value !== 'number' || !claims) return proposeOtherBranch(context);
  const neverOpen = report.metrics['done.never_open']?.value ?? 0;
  const unseen =
    neverOpen * 2 > claims
      ? `, but ${formatNumber(neverOpen)} were never seen open, so git shows little`
      : '';
  const found = `${describePart(value, claims, 'claim')} of DONE ${value === 1 || claims === 1 ? 'was' : 'were'} taken back or contradicted`;
  const figures = { figure: 'done.false', value, of: claims };
  if (value / claims < MIN_FALSE_RATE)
    return [{ kind: 'nothing-to-catch', ...figures, found: `${found}${unseen}.` }];
  const usesClaudeCode = report.tables['identity.by_agent']?.rows.some(
    ({ agent }) => agent === 'Claude Code',
  );
  return [
    {
      kind: 'add-gate',
      step: 'done-gate',
      action: 'Make DONE need a passing test run',
      ...figures,
      found: `${found}.`,
      effect: `The DONE gate would have caught at most ${value === 1 ? 'that one' : `those ${formatNumber(value)}`}, if a test shows the fault, at the cost of ${formatCount(claims, 'recorded test run')}. It judges only work that is begun with \`recount start\` and ended with \`recount finish\`, so add those to the agents' routine.`,
      caught: value,
      cost: claims,
      command: hasGatesSetUp(report)
        ? 'recount start --help'
        : formatInitCommand(report, ...(usesClaudeCode ? ['--hook claude-code'] : [])),
    },
  ];
};
