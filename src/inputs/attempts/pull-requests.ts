/** Checks that a pull-request export holds what `--pr-attempts` needs. */
import { invalid } from '../../base/errors.js';
import { getRowKey, type ExportedPullRequest } from '../../model/prs/pull-request.js';

const canNameIssues = ({ body, listedIssues }: ExportedPullRequest): boolean =>
  body !== undefined || listedIssues !== undefined;

const canBeAttempt = (pr: ExportedPullRequest): boolean => canNameIssues(pr) && !pr.undatedCreation;

/** One pull request that cannot be placed could hide or break a streak, so all of them must qualify. */
export function canAllBeAttempts(prs: readonly ExportedPullRequest[]): boolean {
  return prs.length > 0 && prs.every(canBeAttempt);
}

export function checkPullRequestsAsAttempts(
  prs: readonly ExportedPullRequest[] | undefined,
): asserts prs is readonly ExportedPullRequest[] {
  if (!prs) {
    throw invalid({
      code: 'conflicting-options',
      message: 'pr_attempts needs a pull-request export',
      remedy: 'Give one with --prs.',
    });
  }
  const unfit = prs.find((pr) => !canBeAttempt(pr));
  if (!unfit) return;
  const [field, name] = canNameIssues(unfit)
    ? ['creation time', 'createdAt']
    : ['body, nor a list of the issues that it closes', 'body'];
  throw invalid({
    code: 'missing-field',
    message: `the pull request ${getRowKey(unfit)} has no ${field}, which --pr-attempts needs`,
    remedy: `Export the pull requests again, with the field ${name}.`,
    place: { path: unfit.inputs[0] ?? '' },
  });
}
