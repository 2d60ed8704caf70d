/**
 * Gives each login and repository one letter case. Forges ignore case in both, and exports differ in it.
 * Afterwards, names can be compared exactly.
 */
import { groupedBy, sortedBy } from '../../base/order.js';
import type { Instant } from '../../base/time.js';
import type { Account, ExportedPullRequest } from '../../model/prs/pull-request.js';

type Row = ExportedPullRequest;

/**
 * Maps each later spelling of a name to the one that was used first, so that no later row can change the
 * choice.
 */
function findRespellings(firstUses: ReadonlyMap<string, Instant>): Map<string, string> {
  const byFirstUse = sortedBy([...firstUses.keys()].sort(), (name) => firstUses.get(name) ?? null);
  const variants = groupedBy(byFirstUse, (name) => name.toLowerCase());
  return new Map(variants.flatMap(([, [first = '', ...later]]) => later.map((name) => [name, first])));
}

const differInCase = (names: ReadonlySet<string>): boolean =>
  new Set(Array.from(names, (name) => name.toLowerCase())).size < names.size;

/** `logins` must hold every login in the rows. */
export function unifySpellings(rows: Row[], logins: ReadonlySet<string>): Row[] {
  const repositories = new Set<string>();
  function addRepository({ repository, earlier }: Row): void {
    repositories.add(repository ?? '');
    earlier?.forEach(addRepository);
  }
  rows.forEach(addRepository);
  if (!differInCase(logins) && !differInCase(repositories)) return rows;

  const [loginUses, repositoryUses] = [new Map<string, number>(), new Map<string, number>()];
  const recordUse = (uses: Map<string, number>, name: string | null | undefined, at: number): void => {
    if (typeof name === 'string' && at < (uses.get(name) ?? Infinity)) uses.set(name, at);
  };
  const recordRow = (row: Row): void => {
    recordUse(repositoryUses, row.repository, row.createdAt);
    recordUse(loginUses, row.author?.login, row.createdAt);
    recordUse(loginUses, row.mergedBy?.login, row.mergedAt ?? row.createdAt);
    if (row.reviews) for (const review of row.reviews) recordUse(loginUses, review.author?.login, review.at);
    row.earlier?.forEach(recordRow);
  };
  rows.forEach(recordRow);
  const [newLogins, newRepositories] = [findRespellings(loginUses), findRespellings(repositoryUses)];
  if (newLogins.size + newRepositories.size === 0) return rows;
  const respellAccount = (account: Account): Account => ({
    ...account,
    login: newLogins.get(account.login) ?? account.login,
  });
  const respellRow = (row: Row): Row => ({
    ...row,
    repository: newRepositories.get(row.repository ?? '') ?? row.repository,
    author: row.author && respellAccount(row.author),
    mergedBy: row.mergedBy && respellAccount(row.mergedBy),
    reviews: row.reviews?.map((review) => ({
      ...review,
      author: review.author && respellAccount(review.author),
    })),
    earlier: row.earlier?.map(respellRow),
  });
  return rows.map(respellRow);
}
