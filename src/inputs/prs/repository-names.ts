/**
 * Gives each repository in the exports exactly one name. A repository that was renamed must not count as two,
 * and two with the same name on different hosts must not count as one.
 *
 * The name that was in use first is the one kept, so that adding a later export changes no earlier table.
 */
import { max, min } from 'd3-array';
import { appendTo, groupedBy, sortedBy } from '../../base/order.js';
import { listClosedIssues } from '../../model/prs/closed-issues.js';
import type { ExportedPullRequest } from '../../model/prs/pull-request.js';
import type { Inputs } from '../files/inputs.js';
import { getNumberAndCreation, toIdKey } from './rows/identity.js';

type Row = ExportedPullRequest;
/** The rows that give one repository name, in any letter case. */
type RepositoryRows = readonly Row[];

/** Groups rows by their repository's name in any letter case. Those that name none come first. */
export function groupByRepositoryName(rows: readonly Row[]): RepositoryRows[] {
  // Most exports are of one repository, and can have a million rows, which then need no second list.
  const name = rows[0]?.repository;
  if (name !== undefined && rows.every((row) => row.repository === name)) return [rows];
  return groupedBy(rows, (row) => row.repository?.toLowerCase() ?? '').map(([, group]) => group);
}

const groupByName = (rows: readonly Row[]): RepositoryRows[] =>
  groupByRepositoryName(rows).filter(([first]) => first?.repository);

/** Returns a copy of the row under another repository name, with the key to match. */
function withRepositoryName(repository: string, row: Row): Row {
  const oldPrefix = toIdKey(row.repository, '');
  let { unnumberedKey } = row;
  if (unnumberedKey?.startsWith(oldPrefix))
    unnumberedKey = toIdKey(repository, unnumberedKey.slice(oldPrefix.length));
  // The body refers to its own repository by the old name, so its issues must be found before that is lost.
  const listedIssues = listClosedIssues(row);
  return { ...row, unnumberedKey, repository, ...(listedIssues?.length && { listedIssues }) };
}

function renameRepositories(rows: readonly Row[], newNames: ReadonlyMap<Row, string>): readonly Row[] {
  if (newNames.size === 0) return rows;
  return rows.map((row) => {
    const name = newNames.get(row);
    return name === undefined ? row : withRepositoryName(name, row);
  });
}

/**
 * If one name is used on several hosts, returns new names that start with the host, except on the host with
 * the oldest pull request. A row with no host takes that of a row with the same number and creation time.
 */
function prefixWithHost(rows: RepositoryRows): [Row, string][] {
  const anyHost = rows.find(({ host }) => host !== undefined)?.host;
  if (rows.every(({ host = anyHost }) => host === anyHost)) return [];
  const rowsWithHost = rows.filter(({ host }) => host !== undefined);
  const byHost = sortedBy(rowsWithHost, ({ host }) => host ?? null);
  const firstHost = sortedBy(byHost, ({ createdAt }) => createdAt)[0]?.host;
  const hosts = new Map(byHost.map((row) => [getNumberAndCreation(row), row.host]));
  return rows.flatMap((row): [Row, string][] => {
    const host = row.host ?? hosts.get(getNumberAndCreation(row)) ?? firstHost;
    return host === firstHost ? [] : [[row, `${host}/${row.repository}`]];
  });
}

/** Whether two rows that share an id or a commit are the same pull request. */
function isSamePullRequest(a: Row, b: Row): boolean {
  if (a.number !== b.number || (a.host ?? b.host) !== (b.host ?? a.host)) return false;
  const isSameCreation = a.createdAt === b.createdAt;
  if (a.id === undefined || b.id === undefined) return isSameCreation;
  if (a.id === b.id) return isSameCreation || Boolean(a.undatedCreation ?? b.undatedCreation);
  // GitHub gives a pull request both a numeric id and a node id, so ids of different kinds do not contradict.
  return isSameCreation && /^\d+$/.test(a.id) !== /^\d+$/.test(b.id);
}

/**
 * Returns a quick test for rows that may share their number and creation time with another row. It rules out
 * nearly all rows. Without it, a large export of many repositories takes a third more time and memory.
 */
function createRepeatFilter(rows: readonly Row[]): (row: Row) => boolean {
  if (rows.some((row) => row.undatedCreation)) return () => true;
  const getSum = (row: Row): number => row.createdAt + (row.number ?? 0);
  const sums = Float64Array.from(rows, getSum).sort();
  const repeated = new Set(sums.filter((sum, index) => sum === sums[index + 1]));
  return (row) => repeated.has(getSum(row));
}

/**
 * Finds the sets of names that are really one repository, because the same pull request appears under each.
 */
function findRenames(repositories: readonly RepositoryRows[]): Set<RepositoryRows>[] {
  const aliases = new Map(repositories.map((repository) => [repository, new Set([repository])]));
  const join = (one: RepositoryRows, other: RepositoryRows): void => {
    if (aliases.get(one) === aliases.get(other)) return;
    const joined = new Set([...(aliases.get(one) ?? []), ...(aliases.get(other) ?? [])]);
    for (const member of joined) aliases.set(member, joined);
  };
  const seenByIdOrCommit = new Map<string, { row: Row; repository: RepositoryRows }[]>();
  const mayBeRepeated = createRepeatFilter(repositories.flat());
  for (const repository of repositories) {
    for (const row of repository.filter(mayBeRepeated)) {
      for (const idOrCommit of [row.id, row.mergeCommit ?? row.headCommit]) {
        if (!idOrCommit) continue;
        const same = seenByIdOrCommit.get(idOrCommit)?.find((other) => isSamePullRequest(row, other.row));
        if (same) join(repository, same.repository);
        else appendTo(seenByIdOrCommit, idOrCommit, { row, repository });
      }
    }
  }
  return [...new Set(aliases.values())].filter(({ size }) => size > 1);
}

const findLastActivity = (rows: RepositoryRows): number =>
  max(rows, (row) => Math.max(row.createdAt, row.updatedAt ?? 0, row.mergedAt ?? 0, row.closedAt ?? 0)) ?? 0;

const getName = (rows: RepositoryRows): string => min(rows, ({ repository }) => repository) ?? '';

/** Returns the rows with their final repository names, and adds a note to the report for each rename. */
export function unifyRepositoryNames(exported: readonly Row[], inputs: Inputs): readonly Row[] {
  const asExported = groupByName(exported);
  const rows = renameRepositories(exported, new Map(asExported.flatMap(prefixWithHost)));
  const repositories = rows === exported ? asExported : groupByName(rows);
  if (repositories.length < 2) return rows;
  const newNames = new Map<Row, string>();
  for (const aliases of findRenames(repositories)) {
    // The first name is the one that fell out of use first.
    const [first = [], ...later] = sortedBy(aliases, findLastActivity, getName);
    const name = getName(first);
    for (const row of later.flat()) newNames.set(row, name);
    const message = `${name} was renamed or transferred to ${later.map(getName).join(', ')}. It is counted once, under its first name.`;
    inputs.remark({ code: 'repository-renamed', level: 'note', message });
  }
  return renameRepositories(rows, newNames);
}
