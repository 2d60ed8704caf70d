/** Declares the metrics on claims of DONE: how many were false, unproven or supported. */
import { defineMetric, defineShare } from '../../metrics/index.js';
import { hasWorkflowRuns } from '../runs/forge-checks.js';
import { claimRecords } from './records.js';

const falseClaims = defineMetric(claimRecords, {
  label: 'False',
  method:
    'Of done.claims, the tasks that were later withdrawn or reverted, and the runs that their own evidence contradicts.',
  limit:
    'This is a lower bound. A false claim is not seen if nobody took it back and no record contradicts it.',
  asExported: hasWorkflowRuns,
  getValue: (claim) => claim.verdict === 'false',
});

export const claimMetrics = {
  'done.claims': defineMetric(claimRecords, {
    label: 'Claims of DONE',
    isMainTrend: true,
    method:
      'Each time that a task was marked done, and each run that claims the state LANDED, DEPLOYED or VERIFIED.',
    limit: 'Work that is in both a task file and the ledger makes two claims.',
  }),
  'done.false': {
    ...falseClaims,
    keyFigure: { rank: 5, label: 'False DONEs', trendRestsOn: { id: 'done.false', noun: 'false DONE' } },
  },
  'done.unproven': defineMetric(claimRecords, {
    label: 'Unproven',
    method: 'Of done.claims, those whose evidence is missing or is about something else.',
    limit:
      'An unproven claim is not a false one, so never add the two. Many teams do not mention tasks in their commits.',
    asExported: hasWorkflowRuns,
    getValue: (claim) => claim.verdict === 'unproven',
  }),
  'done.supported': defineMetric(claimRecords, {
    label: 'Supported',
    method:
      'Of done.claims, the tasks that are mentioned by a commit of work which was not reverted, and the runs that are proven up to the state that they claim.',
    limit: 'Consistent evidence does not prove that its author told the truth.',
    asExported: hasWorkflowRuns,
    getValue: (claim) => claim.verdict === 'supported',
  }),
  'done.false_rate': defineShare(falseClaims, {
    label: 'False rate',
    method: 'done.false divided by done.claims.',
    limit: 'Recent claims have had less time to be taken back.',
    whenEmpty: 'nothing was claimed done in the window',
  }),
  'done.never_open': defineMetric(claimRecords, {
    addedIn: '0.2.0',
    label: 'Never seen open',
    method: 'Of the claims of tasks, those whose task was already done in the first commit that has it.',
    limit:
      'Whatever happened to such a task before that commit is not in git. Where most claims are like this, a count of 0 false DONEs proves little.',
    isReported: ({ snapshot }) => snapshot.givenEvidence.has('tasks'),
    getValue: ({ wasNeverOpen }) => wasNeverOpen ?? { leftOut: 'not the claim of a task' },
  }),
  'done.corroborated': defineMetric(claimRecords, {
    label: 'Borne out by the forge',
    method:
      'Of the claims of runs, those that are not false and whose commit has a passed workflow, a deployment or a closed issue.',
    limit:
      "This changes no verdict. A deployment record is only the deployer's word, and does not prove what is being served.",
    isMinor: true,
    asExported: hasWorkflowRuns,
    isReported: ({ snapshot }) => snapshot.givenEvidence.has('runs'),
    getValue: ({ isCorroborated }, { snapshot: { forgeRecords } }) =>
      forgeRecords && forgeRecords.outcomes.length + forgeRecords.issueEvents.length > 0
        ? (isCorroborated ?? { leftOut: 'not the claim of a run' })
        : { unknown: '--runs holds no workflow run, deployment or issue event' },
  }),
};
