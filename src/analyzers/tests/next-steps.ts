/**
 * Proposes the test gate, if its `balanced` preset would have stopped a change in the window for a finding. A test file
 * that cannot be read stops a change too, but that is a cost of the gate, and no reason for it.
 */
import { formatCount, formatNumber, shortenId } from '../../base/readable.js';
import { wasEvidenceGiven } from '../../evidence/kinds.js';
import type { Context } from '../../metrics/index.js';
import type { DraftReport, ProposedStep, ProposeSteps } from '../../metrics/next-step.js';
import { isMissingFromClone } from '../../model/tests/test-change.js';
import { TEST_POLICY_PATH } from '../../model/tests/test-policy.js';
import { describePart } from '../common/headlines.js';
import { formatBaselineCommand, formatInitCommand, hasGatesSetUp } from '../common/step-commands.js';
import { listExaminedChanges, type ExaminedChange } from './backtest.js';
import { judgeUnderPreset } from './what-if.js';

const FIGURE = 'tests.what_if';

interface Replay {
  readonly changes: readonly ExaminedChange[];
  /** The changes that the gate would have stopped for a finding. */
  readonly flagged: readonly ExaminedChange[];
  /** How many more it stops because it cannot read a file, and for how many of those only this clone lacks the file. */
  readonly unreadable: number;
  readonly lacking: number;
}

function replayGate(context: Context): Replay {
  const changes = judgeUnderPreset('balanced', listExaminedChanges(context));
  const unreadable = changes.filter(({ outcome }) => outcome === 'unknown');
  return {
    changes,
    flagged: changes.filter(({ outcome }) => outcome === 'fail'),
    unreadable: unreadable.length,
    lacking: unreadable.filter(({ diff }) => diff.unknown.some(isMissingFromClone)).length,
  };
}

function proposeGate(
  report: DraftReport,
  { changes, flagged, unreadable, lacking }: Replay,
  weeks: number,
): ProposedStep {
  const byAgents = flagged.filter(({ authorClass }) => authorClass === 'agent').length;
  const { change, kind } = report.tables['tests.riskiest']?.rows[0] ?? {};
  const riskiest = typeof change === 'string' ? ` The riskiest is ${shortenId(change)} (${kind}).` : '';
  // A gate runs in a full clone, where it can read what this one lacks.
  const alsoHeld = unreadable - lacking;
  const others =
    alsoHeld > 0 ? `, and ${formatNumber(alsoHeld)} more with a test file that it cannot read,` : '';
  const unseen = lacking > 0 ? ` This clone lacks the files to judge ${formatNumber(lacking)} more.` : '';
  const hasOwnPolicy = wasEvidenceGiven(report.subject, 'testPolicy');
  const policy = hasOwnPolicy ? ` After the command, copy your policy to ${TEST_POLICY_PATH}.` : '';
  const reviews = flagged.length + alsoHeld;
  const perWeek = weeks >= 2 ? `, or ${formatNumber(Number((reviews / weeks).toPrecision(2)))} a week` : '';
  return {
    kind: 'add-gate',
    step: 'test-gate',
    action: 'Add the test gate',
    figure: FIGURE,
    value: flagged.length,
    of: changes.length,
    found: `${describePart(flagged.length, changes.length, 'change')} may have weakened a test, ${byAgents === 0 ? 'none' : formatNumber(byAgents)} of them marked as an agent's.${riskiest}${unseen}`,
    effect: `The gate would have held ${flagged.length === 1 ? 'that change' : 'each'}${others} for a reason and a review: ${formatCount(reviews, 'review')}${perWeek}. Many such changes turn out to be fine.${policy}`,
    caught: flagged.length,
    cost: reviews,
    command: formatInitCommand(report),
  };
}

function describeNoNeed(report: DraftReport, { changes, flagged, unreadable }: Replay): string {
  const part = describePart(flagged.length, changes.length, 'change');
  const unread = unreadable > 0 ? ` It cannot read a test file in ${formatCount(unreadable, 'change')}.` : '';
  if (hasGatesSetUp(report))
    return `The test gate is set up. Replayed, it stops ${part} for a weakened test.${unread}`;
  const hadWork = changes.some(({ diff }) => diff.editsExistingTests || diff.findings.length > 0);
  const cause = hadWork || unread ? ' for a weakened test' : ', since none edited a test that it recognizes';
  return `The test gate would have stopped ${part}${cause}.${unread}`;
}

function proposeFetch({ subject }: DraftReport, { changes, lacking }: Replay): ProposedStep {
  return {
    kind: 'complete-evidence',
    step: 'fetch-files',
    action: 'Fetch the missing files, and measure again',
    figure: FIGURE,
    value: lacking,
    of: changes.length,
    found: `This clone lacks files that the test gate needs for ${describePart(lacking, changes.length, 'change')}.`,
    effect: 'Until they are read, it is not known whether those weakened a test.',
    command: `git fetch --refetch --no-filter && ${formatBaselineCommand(subject)}`,
  };
}

export const proposeTestSteps: ProposeSteps = (report, context) => {
  const row = report.tables[FIGURE]?.rows.find(({ preset }) => preset === 'balanced');
  if (!row?.changes) return [];
  const replay = replayGate(context);
  const { changes, flagged, lacking } = replay;
  if (!hasGatesSetUp(report)) {
    if (flagged.length > 0) return [proposeGate(report, replay, Number(row.weeks))];
    // What the missing files hold could turn the answer, so it is not said that the gate would have caught nothing.
    if (lacking > 0) return [proposeFetch(report, replay)];
  }
  const found = describeNoNeed(report, replay);
  return [{ kind: 'nothing-to-catch', figure: FIGURE, value: flagged.length, of: changes.length, found }];
};
