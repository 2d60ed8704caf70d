import { groupedBy, sortedBy } from '../../model/order.js';
import type { PullRequest } from '../../model/pull-request.js';
import type { ChangeFacts } from '../../model/run.js';
import type { IdentitySettings } from '../../options/identity.js';
import { approvalJudge, type Approval } from '../tests/approval.js';

/** Finds another person's standing approval of a run's result. Make it once, and call it for each run. */
export function approvalsIn(
  prs: readonly PullRequest[],
  settings: IdentitySettings,
): (change: ChangeFacts) => Approval {
  const judge = approvalJudge(settings);
  const reviewed = sortedBy(prs, ({ key }) => key).flatMap((pr) =>
    (pr.reviews ?? []).map(({ commit }) => ({ commit, pr })),
  );
  const byCommit = new Map(groupedBy(reviewed, ({ commit }) => commit));
  return ({ commits: [result] }) => {
    const approvals = (byCommit.get(result?.id ?? '') ?? []).map(({ pr }) => judge(pr, result?.id));
    return approvals.find(({ kind }) => kind === 'approved') ?? approvals[0] ?? { kind: 'no-pull-request' };
  };
}
