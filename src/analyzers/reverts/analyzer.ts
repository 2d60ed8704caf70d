/**
 * Counts the commits that were reverted, by what later commit messages say. It cannot see a change that was undone by
 * hand, and a revert does not prove that the change was wrong.
 */
import { formatIsoTime } from '../../base/calendar.js';
import { secondsBetween, type Admitted } from '../../base/time.js';
import {
  COUNT_RECORDS,
  defineGroupTable,
  defineMetric,
  defineShare,
  extendRecords,
  largestFirst,
  listRows,
  oncePerContext,
  type Analyzer,
  type Context,
} from '../../metrics/index.js';
import type { Commit } from '../../model/git/commit.js';
import type { Report } from '../../model/results/report.js';
import { findStandingReverts } from '../../rules/reverts/reverts.js';
import { describeShare } from '../common/headlines.js';
import { NOT_AN_AGENT } from '../identity/classes.js';
import {
  attributedCommitRecords,
  listAttributedCommits,
  type AttributedCommit,
} from '../identity/records.js';
import { proposeRevertSteps } from './next-steps.js';

const NOT_REVERTED = { leftOut: 'it is not reverted' };
const NOT_IN_ORDER = { leftOut: 'it or its revert has no date, or the revert is dated before it' };

const getStandingReverts = oncePerContext(
  ({ snapshot: { history } }: Context<never>) => history && findStandingReverts(history),
);

function findRevert({ commit }: AttributedCommit, context: Context<never>): Commit<Admitted> | undefined {
  return getStandingReverts(context)?.get(commit);
}

const isReverted = (record: AttributedCommit, context: Context<never>): boolean =>
  findRevert(record, context) !== undefined;

const revertRecords = extendRecords(attributedCommitRecords, {
  options: [],
  list: listAttributedCommits,
  getBase: (record) => record,
  columns: {
    reverted_by: (record, context) => findRevert(record, context)?.id ?? null,
    reverted_at: (record, context) => formatIsoTime(findRevert(record, context)?.committedAt ?? null),
  },
});

const reverted = defineMetric(revertRecords, {
  label: 'Reverted commits',
  method:
    'Of commits.total, those that a commit of the snapshot reverts, by its message, unless that revert was itself reverted. Reverting a merge reverts the commits that it brought in too.',
  limit:
    'A change that was undone by hand is not seen, and a recent commit has had less time to be reverted.',
  getValue: isReverted,
});

const agentReverted = defineMetric(revertRecords, {
  label: 'Reverted agent commits',
  method: 'Of identity.commits.agent, those that reverts.reverted counts.',
  limit: "An agent's commit that bears no mark is not among them.",
  getValue: (record, context) =>
    record.attribution.class === 'agent' ? isReverted(record, context) : NOT_AN_AGENT,
});

const share = defineShare(reverted, {
  label: 'Share reverted',
  method: 'reverts.reverted divided by commits.total.',
  isMinor: true,
  whenEmpty: 'the window holds no commits',
});

function writeHeadlines({ metrics }: Report): string[] {
  const all = metrics['reverts.reverted'];
  if (!all?.value) return [];
  const agents = describeShare(metrics['reverts.agent_reverted'], 'agent commit');
  return [`Reverted: ${describeShare(all, 'commit')}${agents ? `, and ${agents}` : ''}.`];
}

export const reverts: Analyzer = {
  title: 'Reverts',
  addedIn: '0.2.0',
  needs: ['repository'],
  caveat: 'Only a commit message shows a revert, and a revert does not prove that the change was wrong.',
  metrics: {
    'reverts.reverted': {
      ...reverted,
      keyFigure: {
        rank: 7,
        label: 'Reverted commits',
        trendRestsOn: { id: 'reverts.reverted', noun: 'revert' },
      },
    },
    'reverts.share': share,
    'reverts.agent_reverted': agentReverted,
    'reverts.agent_share': defineShare(agentReverted, {
      label: 'Share of agent commits reverted',
      method: 'reverts.agent_reverted divided by identity.commits.agent.',
      isMinor: true,
      whenEmpty: "no commit bears an agent's mark",
    }),
    'reverts.time_median': defineMetric(revertRecords, {
      label: 'Median time to a revert',
      aggregate: 'median',
      unit: 'seconds',
      method:
        'Over reverts.reverted, the time from a commit to its first revert that still stands, by commit times.',
      limit: 'A rebase or a squash gives a commit a new time.',
      isMinor: 'at-null',
      whenEmpty: 'no commit is reverted',
      getValue(record, context) {
        const revert = findRevert(record, context);
        if (!revert) return NOT_REVERTED;
        const [start, end] = [record.commit.committedAt, revert.committedAt];
        return start === null || end === null || end < start ? NOT_IN_ORDER : secondsBetween(start, end);
      },
    }),
  },
  tables: {
    'reverts.by_agent': defineGroupTable(revertRecords, {
      title: 'Reverted commits by agent',
      key: 'agent',
      measures: { commits: COUNT_RECORDS, reverted, share },
      pooling: 'by-group',
      order: [largestFirst('commits')],
    }),
  },
  findings: {},
  rowExports: {
    reverts: (context) => listRows(revertRecords, context, (record) => isReverted(record, context)),
  },
  proposeSteps: (report) => proposeRevertSteps(report, agentReverted),
  headlines: writeHeadlines,
};
