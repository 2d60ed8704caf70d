/**
 * Declares commits and pull requests as record sets with their attribution: the class of the author (agent, bot,
 * shared account, human or unattributed), and the mark that decided it.
 */
import { zipLazily, type LazyList } from '../../base/lazy-list.js';
import type { Admitted } from '../../base/time.js';
import { extendRecords, oncePerContext, type Context } from '../../metrics/index.js';
import type { Commit } from '../../model/git/commit.js';
import { IDENTITY_OPTIONS, type IdentityOption } from '../../options/identity.js';
import type { Attribution } from '../../rules/identity/attribution.js';
import { commitRecords, getCommitAttributor } from '../common/commits.js';
import { mapPullRequests, pullRequestRecords } from '../common/pull-requests.js';

export interface AttributedRecord {
  readonly attribution: Attribution;
}

export interface AttributedCommit extends AttributedRecord {
  readonly commit: Commit<Admitted>;
}

const columns = {
  class: ({ attribution }: AttributedRecord) => attribution.class,
  agents: ({ attribution }: AttributedRecord) => attribution.agents.join(', ') || null,
  mark: ({ attribution }: AttributedRecord) => attribution.mark,
};

/**
 * The attribution of each commit, in the order of `snapshot.commits`. Keeping an object for each pair of commit and
 * attribution would cost tens of megabytes on a long history.
 */
export const getCommitAttributions = oncePerContext((context: Context<IdentityOption>) =>
  (context.snapshot.commits ?? []).map(getCommitAttributor(context)),
);

export function listAttributedCommits(context: Context<IdentityOption>): LazyList<AttributedCommit> {
  const { commits = [] } = context.snapshot;
  return zipLazily(commits, getCommitAttributions(context), (commit, attribution) => ({
    commit,
    attribution,
  }));
}

export const attributedCommitRecords = extendRecords(commitRecords, {
  alsoUses: ['mailmap', 'notes'],
  options: IDENTITY_OPTIONS,
  list: listAttributedCommits,
  getBase: ({ commit }) => commit,
  columns,
  // These give the same as the fields that they replace, without attributing each commit again.
  fields: { agent: ({ attribution }) => attribution.agents, class: columns.class },
});

export const attributedPullRequestRecords = extendRecords(pullRequestRecords, {
  alsoUses: ['repository', 'notes'],
  options: IDENTITY_OPTIONS,
  list: (context: Context<IdentityOption>) =>
    mapPullRequests(context, (pr, attribution) => ({ pr, attribution })),
  getBase: ({ pr }) => pr,
  columns,
});
