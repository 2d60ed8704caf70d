/** Finds the pull request that a listed review belongs to, by its repository and number or by its id. */
import { invalid } from '../../../base/errors.js';
import { appendTo } from '../../../base/order.js';
import { getRowKey, type ExportedPullRequest } from '../../../model/prs/pull-request.js';
import { getNumberAndCreation } from '../rows/identity.js';
import type { ListedReview } from './read.js';

type Row = ExportedPullRequest;

/**
 * `exported` are the rows as their files had them. They still show the later names of a renamed repository, and the
 * ids that merging repeated rows drops.
 */
export function createReviewMatcher(
  prs: readonly Row[],
  exported: readonly Row[],
): (listed: ListedReview) => Row | undefined {
  const byNumber = new Map<number, Row[]>();
  for (const pr of prs) if (pr.number !== null) appendTo(byNumber, pr.number, pr);
  const byKey = new Map(prs.map((pr) => [getRowKey(pr), pr]));
  const findDeduplicated = (row: Row): Row | undefined =>
    byKey.get(getRowKey(row)) ??
    byNumber.get(row.number ?? -1)?.find((pr) => getNumberAndCreation(pr) === getNumberAndCreation(row));

  const byId = new Map<string, Row[]>();
  const names = new Map<Row, Set<string>>();
  for (const row of exported) {
    const pr = findDeduplicated(row);
    if (!pr) continue;
    const ids = [row.id, row.otherId].filter((id) => id !== undefined);
    for (const id of ids) if (!byId.get(id)?.includes(pr)) appendTo(byId, id, pr);
    if (row.repository !== pr.repository && row.repository)
      names.set(pr, (names.get(pr) ?? new Set<string>()).add(row.repository));
  }

  /** A table may name a repository without its owner. */
  const isInRepository = (pr: Row, repository: string | null): boolean =>
    repository === null ||
    pr.repository === null ||
    [pr.repository, ...(names.get(pr) ?? [])].some((name) => {
      const [one, other] = [`/${name.toLowerCase()}`, `/${repository.toLowerCase()}`];
      return one.endsWith(other) || other.endsWith(one);
    });

  function listCandidates({ id, number, repository }: ListedReview): readonly Row[] {
    const withId = byId.get(id ?? '') ?? [];
    if (withId.length === 1 && (number === null || withId[0]?.number === number)) return withId;
    const isHere = (pr: Row): boolean => isInRepository(pr, repository);
    if (number !== null) {
      // Two ids of the same kind that differ are those of two pull requests.
      const hasOtherId = (pr: Row): boolean =>
        repository === null &&
        id !== null &&
        pr.id !== undefined &&
        pr.id !== id &&
        /^\d+$/.test(pr.id) === /^\d+$/.test(id);
      const numbered = (byNumber.get(number) ?? []).filter((pr) => isHere(pr) && !hasOtherId(pr));
      if (numbered.length > 0) return numbered;
    }
    // On some forges, the id of a pull request is its number.
    const withIdAsNumber = byId.size === 0 && number === null ? (byNumber.get(Number(id ?? NaN)) ?? []) : [];
    return [...withId.filter((pr) => number === null || pr.number === null), ...withIdAsNumber].filter(
      isHere,
    );
  }

  return (listed) => {
    const [pr, other] = listCandidates(listed);
    if (!pr || !other) return pr;
    throw invalid({
      code: 'ambiguous-review',
      message: `this review could belong to ${getRowKey(pr)} or to ${getRowKey(other)}`,
      remedy: "Add the pull request's URL or repository to the reviews.",
      place: listed.place,
    });
  };
}
