/**
 * Builds the table `next_steps` from what each analyzer proposes. Steps are ranked by their kind, then by how many
 * cases they would have caught, and then in the order of the report.
 */
import { mapValues } from '../base/objects.js';
import { sortedBy } from '../base/order.js';
import { shortenId } from '../base/readable.js';
import type { Context } from '../metrics/context.js';
import {
  STEP_KINDS,
  type DraftReport,
  type NothingToCatch,
  type ProposedStep,
} from '../metrics/next-step.js';
import { NEXT_STEP_COLUMNS, type NextStep } from '../model/results/next-steps.js';
import type { Row, Table } from '../model/results/report.js';
import { formatBaselineCommand, formatFullBaselineCommand, hasGatesSetUp } from './common/step-commands.js';
import { getRequestedAnalyzers } from './run.js';

const MAX_STEPS = 5;
/** With a step of one of these kinds, it would be wrong to say that no gate is worth adding. */
const LEADING_KINDS: readonly ProposedStep['kind'][] = ['add-gate', 'repair-gate', 'complete-evidence'];

/** The answer when no gate could be replayed, which says nothing about whether one is worth adding. */
function describeNothingTried({ subject }: DraftReport): NextStep {
  return {
    step: 'measure-more',
    action: 'Measure more before you decide',
    found: 'No gate could be tried: the window is empty, or the options leave out what the gates need.',
    figure: null,
    value: null,
    of: null,
    effect:
      "The command measures the last 13 weeks of this commit's history, with all that the clone can answer.",
    caught: null,
    cost: null,
    command: formatFullBaselineCommand(subject),
  };
}

/** The answer when no gate would have caught enough. It gives each gate's reason, and the first one's figure. */
function describeNoGate(reasons: readonly NothingToCatch[], report: DraftReport): NextStep {
  const [first] = reasons;
  if (!first) return describeNothingTried(report);
  const { figure, value, of } = first;
  // Each window has a folder of its own, so that a later report does not replace the one to compare it with.
  const { cutoff, commit } = report.subject;
  const folder = `baseline-${cutoff?.slice(0, 10) ?? shortenId(commit ?? 'all')}`;
  return {
    step: 'no-gate',
    action: `No ${hasGatesSetUp(report) ? 'further ' : ''}gate is worth adding yet`,
    found: reasons.map(({ found }) => found).join(' '),
    figure,
    value,
    of,
    effect: 'The command saves this report. Compare a later one with it to see whether that changes.',
    caught: null,
    cost: null,
    command: `${formatBaselineCommand(report.subject)} --out ${folder}`,
  };
}

export function buildNextSteps(report: DraftReport, context: Context): Table {
  const proposals = Object.values(getRequestedAnalyzers(context.settings.only)).flatMap(
    ({ proposeSteps }) => proposeSteps?.(report, context) ?? [],
  );
  const steps = proposals.filter((proposal) => proposal.kind !== 'nothing-to-catch');
  const ranked = sortedBy(
    steps,
    ({ kind }) => STEP_KINDS.indexOf(kind),
    ({ caught }) => -(caught ?? 0),
    (step) => steps.indexOf(step),
  );
  const reasons = proposals.filter((proposal) => proposal.kind === 'nothing-to-catch');
  const isAnswered = steps.some(({ kind }) => LEADING_KINDS.includes(kind));
  const rows = [...(isAnswered ? [] : [describeNoGate(reasons, report)]), ...ranked]
    .slice(0, MAX_STEPS)
    .map((step, index): Row => {
      const cells: Partial<Row> = { ...step, rank: index + 1 };
      return mapValues(NEXT_STEP_COLUMNS, (_kind, column) => cells[column] ?? null);
    });
  return { columns: Object.keys(NEXT_STEP_COLUMNS), rows };
}
