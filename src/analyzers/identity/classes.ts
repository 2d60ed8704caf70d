/**
 * Declares the metrics that follow from attribution alone: how much work each class of author did, and how much of
 * the agents' work names its agent, model and run.
 */
import { memoize } from '../../base/memoize.js';
import {
  defineMetric,
  defineShare,
  type Contribution,
  type MetricDeclarations,
  type RecordSet,
} from '../../metrics/index.js';
import type { IdentityOption } from '../../options/identity.js';
import {
  CLASSES,
  hasUnknownClass,
  type Attribution,
  type AuthorClass,
} from '../../rules/identity/attribution.js';
import { UNNAMED } from '../../rules/identity/catalogue.js';
import { LACKS_AUTHORS } from '../common/pull-requests.js';
import { attributedCommitRecords, attributedPullRequestRecords, type AttributedRecord } from './records.js';

export const NOT_AN_AGENT = { leftOut: "it bears no agent's mark" };

const LOWER_BOUND =
  'This is a lower bound. Marks can be switched off, and a squash or a rewrite can drop them.';

const CLASS_TEXTS: Readonly<Record<AuthorClass, { label: string; rule: string; limit: string }>> = {
  agent: { label: 'Agent', rule: "bear an agent's mark from the catalogue", limit: LOWER_BOUND },
  bot: {
    label: 'Bot',
    rule: "are by an app, a known bot or one of --bot-accounts, and bear no agent's mark",
    limit: 'An agent is counted here if it runs as an app that the catalogue does not know.',
  },
  shared: {
    label: 'Shared-account',
    rule: "are by one of --shared-accounts, and bear no agent's mark",
    limit: 'Either a person or an agent may have done this work.',
  },
  human: {
    label: 'Human',
    rule: "are by one of --human-accounts, and bear no agent's mark",
    limit: 'The accounts are declared by whoever runs the audit, and nothing checks them.',
  },
  unattributed: {
    label: 'Unattributed',
    rule: 'bear no mark, and are by no declared account',
    limit: 'The absence of a mark does not prove that a person did the work.',
  },
};

const MIX_NAMES = { agent: 'agents', bot: 'bots', shared: 'shared accounts', human: 'declared humans' };

/** The facts that an agent's commit or pull request can name, each with a test for whether it does. */
export const NAMED_FACTS = {
  worker: { description: 'agent', isNamed: ({ agents }: Attribution) => !agents.includes(UNNAMED) },
  model: { description: 'model', isNamed: ({ namesModel }: Attribution) => namesModel },
  run: { description: 'run or session', isNamed: ({ namesRun }: Attribution) => namesRun },
};

/** Returns one function for each class, so that a metric and a table's column ask it only once of a record. */
export const getClassTest = memoize(
  (name: AuthorClass) =>
    ({ attribution }: AttributedRecord): Contribution =>
      hasUnknownClass(attribution) ? LACKS_AUTHORS : attribution.class === name,
);

function defineClassMetrics(
  records: RecordSet<AttributedRecord, IdentityOption | 'pr_author'>,
  kind: 'commits' | 'prs',
  noun: string,
): MetricDeclarations {
  const totalId = kind === 'commits' ? 'commits.total' : 'prs.created';
  const defineCount = memoize((name: AuthorClass) =>
    defineMetric(records, {
      label: `${CLASS_TEXTS[name].label} ${noun}`,
      method: `Of ${totalId}, those that ${CLASS_TEXTS[name].rule}.`,
      limit: CLASS_TEXTS[name].limit,
      ...((name === 'shared' || name === 'human') && { isMinor: 'at-zero' }),
      ...(name !== 'agent' && kind === 'prs' && { isMinor: true }),
      // The body of a pull request can be edited after the cutoff.
      ...(kind === 'prs' && { asExported: true }),
      mixOf: name === 'unattributed' ? undefined : `${noun} by ${MIX_NAMES[name]}`,
      getValue: getClassTest(name),
    }),
  );
  return {
    ...Object.fromEntries(CLASSES.map((name) => [`identity.${kind}.${name}`, defineCount(name)])),
    [`identity.agent_share.${kind}`]: defineShare(defineCount('agent'), {
      label: `Agent share of ${noun}`,
      method: `identity.${kind}.agent divided by ${totalId}.`,
      isMinor: true,
      keyFigure:
        kind === 'commits'
          ? { rank: 2, label: "Commits marked as an agent's", trendRestsOn: { id: totalId, noun: 'commit' } }
          : undefined,
      whenEmpty: `the window holds no ${noun}`,
    }),
  };
}

const commitProvenance = Object.entries(NAMED_FACTS).map(([name, { description, isNamed }]) => [
  `identity.provenance.commits.${name}`,
  defineMetric(attributedCommitRecords, {
    label: `Agent commits that name their ${description}`,
    aggregate: 'share',
    method: `Of identity.commits.agent, the share whose author or message names the ${description}.`,
    limit: 'The name is whatever the commit says, and nothing checks it.',
    isMinor: true,
    getValue: ({ attribution }) => (attribution.class === 'agent' ? isNamed(attribution) : NOT_AN_AGENT),
    whenEmpty: "no commit bears an agent's mark",
  }),
]);

export const classMetrics = {
  ...defineClassMetrics(attributedCommitRecords, 'commits', 'commits'),
  ...Object.fromEntries(commitProvenance),
  ...defineClassMetrics(attributedPullRequestRecords, 'prs', 'pull requests'),
};
