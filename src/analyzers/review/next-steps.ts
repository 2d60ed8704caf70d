/** Proposes a required review, if pull requests were merged too fast for anyone to have read them. */
import { posix } from 'node:path';
import { groupedBy, sortedBy } from '../../base/order.js';
import { formatCount, formatDuration } from '../../base/readable.js';
import { createContext } from '../../metrics/context.js';
import { toFilter } from '../../metrics/filter.js';
import { evaluateMetric, listRecords, type Context } from '../../metrics/index.js';
import { GH_LIST_COMMAND } from '../../model/prs/export-commands.js';
import type { DraftReport, ProposedStep, ProposeSteps } from '../../metrics/next-step.js';
import type { Metric, Subject } from '../../model/results/report.js';
import { describePart } from '../common/headlines.js';
import { pullRequestRecords } from '../common/pull-requests.js';
import { formatBaselineCommand, formatExplainCommand } from '../common/step-commands.js';
import { reviewMetrics } from './metrics.js';

/** A rule that slows every merge is not proposed for a rarer fault than this. */
const MIN_FAST_SHARE = 0.02;

/** Names the file for a new export. It must not replace an input, since the report could then no longer be verified. */
function nameNewExport({ inputs }: Subject): string {
  for (let count = 1; ; count++) {
    const name = count === 1 ? 'prs.json' : `prs-${count}.json`;
    if (!inputs.some(({ path }) => posix.basename(path).toLowerCase() === name)) return name;
  }
}

function proposeExport({ metrics, subject }: DraftReport): ProposedStep[] {
  const file = nameNewExport(subject);
  const command = `${GH_LIST_COMMAND.replace('prs.json', file)} && ${formatBaselineCommand(subject, file)}`;
  const step = { kind: 'export-more', of: null, command } as const;
  const [merged, changes] = [metrics['prs.merged'], metrics['commits.first_parent']];
  if (merged) {
    if (!merged.value) return [];
    const found = `The export has no reviews for its ${formatCount(merged.value, 'merged pull request')}.`;
    const effect = 'They show how many were merged with no review, and what requiring one would cost.';
    const action = 'Export the reviews to see more';
    return [
      { ...step, step: 'export-reviews', action, found, effect, figure: 'prs.merged', value: merged.value },
    ];
  }
  if (!changes?.value || changes.value < 2) return [];
  const found = `Git does not show whether anyone reviewed the ${formatCount(changes.value, 'change')} to this branch.`;
  const effect =
    'An export adds merge times, reviews, and the issues on which one pull request after another failed.';
  const action = 'Export the pull requests to see more';
  return [
    {
      ...step,
      step: 'export-prs',
      action,
      found,
      effect,
      figure: 'commits.first_parent',
      value: changes.value,
    },
  ];
}

/**
 * A rule guards a lasting branch, and not the passing ones that stacked pull requests are merged into. So this lists
 * the base that took the most merges, and those that have a usual name. It is undefined if that leaves out none.
 */
function listLastingBases(context: Context): string[] | undefined {
  const merged = [...listRecords(pullRequestRecords, context)].filter(({ status }) => status === 'merged');
  const bases = groupedBy(
    merged.flatMap(({ baseBranch }) => baseBranch ?? []),
    String,
  );
  const hasUsualName = (name: string): boolean => /^(main|master|trunk|develop)$/.test(name);
  const [busiest] = sortedBy(
    bases,
    ([, all]) => -all.length,
    ([name]) => Number(!hasUsualName(name)),
  );
  const lasting = bases.map(([name]) => name).filter((name) => hasUsualName(name) || name === busiest?.[0]);
  return lasting.length < bases.length && !context.settings.where?.base ? lasting : undefined;
}

export const proposeReviewSteps: ProposeSteps = (report, context) => {
  const [{ settings }, base] = [context, listLastingBases(context)];
  const where = base && { base };
  const ofBase = createContext(context.snapshot, settings, toFilter(where));
  const measure = (id: 'review.fast_unreviewed' | 'review.approved'): Metric | undefined =>
    where && report.metrics[id] ? evaluateMetric(reviewMetrics[id], ofBase) : report.metrics[id];
  const { value: fast, n: merged } = measure('review.fast_unreviewed') ?? {};
  const approved = measure('review.approved')?.value;
  if (typeof fast !== 'number' || typeof approved !== 'number' || !merged) return proposeExport(report);
  const figures = { figure: 'review.fast_unreviewed', value: fast, of: merged };
  const found = `${describePart(fast, merged, 'merged pull request')}${base ? ` for ${base.join(' or ')}` : ''} ${fast === 1 || merged === 1 ? 'was' : 'were'} merged within ${formatDuration(settings.fast_merge)} with no review.`;
  if (fast / merged < MIN_FAST_SHARE) return [{ kind: 'nothing-to-catch', ...figures, found }];
  const isRequired = report.metrics['controls.review']?.value === 1;
  return [
    {
      kind: isRequired ? 'repair-gate' : 'add-gate',
      step: 'require-review',
      action: isRequired
        ? 'Find out how merges skipped the required review'
        : "Require an approval in the branch's rules",
      ...figures,
      found: `${found} The command lists them.`,
      effect: `A rule with no bypass would have held those. It would have cost ${formatCount(merged - approved, 'more approval')}, one for each merge that had none.`,
      caught: fast,
      cost: merged - approved,
      command: formatExplainCommand(
        figures.figure,
        reviewMetrics['review.fast_unreviewed'],
        report.subject,
        where,
      ),
    },
  ];
};
