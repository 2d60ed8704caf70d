/** Declares the work that ended in the window, whenever it started, and the pull requests that were still open. */
import { formatIsoTime } from '../../base/calendar.js';
import { zipLazily } from '../../base/lazy-list.js';
import { pickBy } from '../../base/objects.js';
import type { Admitted, Instant } from '../../base/time.js';
import { extendRecords, isCalendarField, oncePerContext, type Context } from '../../metrics/index.js';
import type { Commit } from '../../model/git/commit.js';
import { findLandings } from '../../model/git/landings.js';
import type { PullRequest } from '../../model/prs/pull-request.js';
import { IDENTITY_OPTIONS, type IdentityOption } from '../../options/identity.js';
import { defineCalendarFields } from '../common/calendar-fields.js';
import { commitRecords, getCommitAttributor } from '../common/commits.js';
import {
  getAttributions,
  getPullRequestAttributor,
  NO_CLOSE_TIMES,
  pullRequestRecords,
} from '../common/pull-requests.js';
import {
  attributedCommitRecords,
  attributedPullRequestRecords,
  listAttributedCommits,
} from '../identity/records.js';

type Outcome = 'merged' | 'closed' | 'open';

const UNDATED_ENDINGS = {
  merged: 'a pull request is marked merged with no merge time, so it is not known in which window it ended',
  closed: 'a pull request is marked closed with no close time, so it is not known in which window it ended',
};

/**
 * Sorts the pull requests that were open at any time in the window by what had become of them at the cutoff. Where one
 * of them may have had an outcome, but the export cannot tell, that outcome gets a reason why it is unknown.
 */
const sortByOutcome = oncePerContext(({ snapshot: { prs = [], carriedPrs = [] } }: Context<never>) => {
  const lists: Record<Outcome, PullRequest[]> = { merged: [], closed: [], open: [] };
  const undated = new Set<Outcome>();
  let [hasCloseTimes, isOpenInDoubt] = [true, false];
  function sort(pr: PullRequest, isCarried: boolean): void {
    const { status, defect, mergedAt, closedAt } = pr;
    hasCloseTimes &&= closedAt !== undefined;
    if (status === 'merged' || status === 'closed') {
      (status === 'merged' ? lists.merged : lists.closed).push(pr);
      // A missing end time matters only for one that was opened before the window. Any other ended inside it.
      if (isCarried && typeof (mergedAt ?? closedAt) !== 'number') undated.add(status);
      return;
    }
    if (status === 'open') lists.open.push(pr);
    if (defect === 'merged-undated' || defect === 'closed-undated') {
      undated.add(defect === 'merged-undated' ? 'merged' : 'closed');
      isOpenInDoubt = true;
    }
  }
  // With the older ones first, their ages are nearly in order, and so quicker to sort.
  carriedPrs.forEach((pr) => sort(pr, true));
  prs.forEach((pr) => sort(pr, false));
  const merged = undated.has('merged') ? UNDATED_ENDINGS.merged : undefined;
  const closed = undated.has('closed') ? UNDATED_ENDINGS.closed : undefined;
  const noCloseTimes = hasCloseTimes ? undefined : NO_CLOSE_TIMES.unknown;
  const open = noCloseTimes ?? (isOpenInDoubt ? (merged ?? closed) : undefined);
  return { lists, whyUnknown: { merged, closed: noCloseTimes ?? closed, open } };
});

const getPullRequestEnd = ({ mergedAt, closedAt }: PullRequest): Instant | undefined =>
  mergedAt ?? closedAt ?? undefined;

/**
 * `month` and `week` are those of the end, so an open pull request has neither. The week of its creation will not do,
 * because a reader would take that count for the number that were open at the end of the week.
 */
function defineOutcomeRecords(outcome: Outcome): typeof pullRequestRecords {
  const otherFields = pickBy(pullRequestRecords.fields ?? {}, (_, field) => !isCalendarField(field));
  return {
    ...pullRequestRecords,
    dating: outcome === 'open' ? 'at-cutoff' : 'in-window',
    whyUnknown: (context) =>
      pullRequestRecords.whyUnknown?.(context) ?? sortByOutcome(context).whyUnknown[outcome],
    list: (context) => sortByOutcome(context).lists[outcome],
    fields: { ...otherFields, ...(outcome !== 'open' && defineCalendarFields(getPullRequestEnd)) },
  };
}

/** Like `hasBotLandings`, but for all that were merged in the window. */
export const hasAnyBotLanding = oncePerContext((context: Context<never>) =>
  sortByOutcome(context).lists.merged.some((pr) => pr.isLandedByBot),
);

export const mergedRecords = defineOutcomeRecords('merged');
export const closedRecords = defineOutcomeRecords('closed');
export const openRecords = defineOutcomeRecords('open');

export const attributedMergedRecords = extendRecords(mergedRecords, {
  alsoUses: attributedPullRequestRecords.alsoUses ?? [],
  options: IDENTITY_OPTIONS,
  list(context: Context<IdentityOption>) {
    const { prs = [] } = context.snapshot;
    const { merged } = sortByOutcome(context).lists;
    // Those of the window come last, and their bodies need not be searched a second time.
    const ofWindow = getAttributions(context).filter((_, at) => prs[at]?.status === 'merged');
    const ofCarried = merged.slice(0, merged.length - ofWindow.length).map(getPullRequestAttributor(context));
    return zipLazily(merged, ofCarried.concat(ofWindow), (pr, attribution) => ({ pr, attribution }));
  },
  getBase: ({ pr }) => pr,
  columns: { class: ({ attribution }) => attribution.class, mark: ({ attribution }) => attribution.mark },
});

const getLandings = oncePerContext(
  ({ snapshot: { history } }: Context<never>) => history && findLandings(history),
);

const getLandingTime = (commit: Commit<Admitted>, context: Context<never>): Instant | null =>
  getLandings(context)?.get(commit)?.committedAt ?? null;

const findLanded = oncePerContext(({ snapshot }: Context<never>) => snapshot.listLandedCommits?.() ?? []);

function listLanded(context: Context<never>): readonly Commit<Admitted>[] {
  const landed = findLanded(context);
  return 'unknown' in landed ? [] : landed;
}

export const landedRecords: typeof commitRecords = {
  ...commitRecords,
  whyUnknown(context) {
    const landed = findLanded(context);
    return 'unknown' in landed ? landed.unknown : undefined;
  },
  list: listLanded,
  columns: {
    ...commitRecords.columns,
    landed_with: (commit, context) => getLandings(context)?.get(commit)?.id ?? null,
    landed_at: (commit, context) => formatIsoTime(getLandingTime(commit, context)),
  },
  fields: { ...commitRecords.fields, ...defineCalendarFields(getLandingTime) },
};

export const attributedLandedRecords = extendRecords(landedRecords, {
  alsoUses: attributedCommitRecords.alsoUses ?? [],
  options: IDENTITY_OPTIONS,
  list(context: Context<IdentityOption>) {
    const landedCommits = listLanded(context);
    // Over a whole history these are the same commits, and their messages need not be searched a second time.
    if (landedCommits === context.snapshot.commits) return listAttributedCommits(context);
    return landedCommits.map((commit) => ({ commit, attribution: getCommitAttributor(context)(commit) }));
  },
  getBase: ({ commit }) => commit,
  columns: { class: ({ attribution }) => attribution.class, mark: ({ attribution }) => attribution.mark },
});
