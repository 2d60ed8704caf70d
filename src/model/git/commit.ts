/** The types for commits and histories, and the simple walks over a history that is in memory. */
import type { Instant } from '../../base/time.js';

/** A commit whose content was checked against its id. The mailmap has not been applied to its names. */
export interface Commit<Time extends Instant = Instant> {
  readonly id: string;
  readonly tree: string;
  readonly parents: readonly string[];
  readonly authorName: string;
  readonly authorEmail: string;
  /** Null where the date is missing, malformed, or outside the years 1970 to 9999. */
  readonly authoredAt: Time | null;
  readonly committerName: string;
  readonly committerEmail: string;
  readonly committedAt: Time | null;
  readonly message: string;
  /** Set if reading found no agent's mark and nothing about reverts in it, so that no rule need search it again. */
  readonly isPlain?: boolean;
  /** For a packed commit, how many were read before it. It depends on the engine, so no result may. */
  readonly index?: number;
}

/** Every commit that is reachable from `tip`, by id. Do not rely on the order of the map. */
export interface History<Time extends Instant = Instant> {
  /** Null where no commit existed yet at the cutoff. */
  readonly tip: string | null;
  readonly commits: ReadonlyMap<string, Commit<Time>>;
}

export function getFirstLine(message: string): string {
  const end = message.indexOf('\n');
  return end < 0 ? message : message.slice(0, end);
}

/** The first-parent line, from the tip back to the root. */
export function listFirstParentLine<Time extends Instant>({ tip, commits }: History<Time>): Commit<Time>[] {
  const line: Commit<Time>[] = [];
  for (let commit = commits.get(tip ?? ''); commit; commit = commits.get(commit.parents[0] ?? '')) {
    line.push(commit);
  }
  return line;
}

/** The part of a history that `tip` can reach. */
export function keepReachableFrom<Time extends Instant>(
  history: History<Time>,
  tip: string | null,
): History<Time> {
  if (tip === history.tip) return history;
  const commits = new Map<string, Commit<Time>>();
  const pending = tip === null ? [] : [tip];
  for (let id = pending.pop(); id !== undefined; id = pending.pop()) {
    const commit = history.commits.get(id);
    if (!commit || commits.has(id)) continue;
    commits.set(id, commit);
    for (const parent of commit.parents) pending.push(parent);
  }
  return { tip, commits };
}

/** The ids of the commits that have no parent, sorted. */
export function listRootCommits({ commits }: History): string[] {
  const roots: string[] = [];
  for (const { id, parents } of commits.values()) if (parents.length === 0) roots.push(id);
  return roots.sort();
}

/** Returns a function that finds a commit by its full or abbreviated id. An ambiguous id finds nothing. */
export function createCommitFinder({
  commits,
}: History): (id: string | null | undefined) => Commit | undefined {
  const idLength = commits.keys().next().value?.length ?? 0;
  const byLength = new Map<number, Map<string, Commit | undefined>>();
  return (id) => {
    if (!id || id.length >= idLength) return commits.get(id ?? '');
    let byPrefix = byLength.get(id.length);
    if (!byPrefix) {
      byLength.set(id.length, (byPrefix = new Map<string, Commit | undefined>()));
      for (const commit of commits.values()) {
        const prefix = commit.id.slice(0, id.length);
        byPrefix.set(prefix, byPrefix.has(prefix) ? undefined : commit);
      }
    }
    return byPrefix.get(id);
  };
}

/** GitHub and GitLab write all the commits of a "rebase and merge" within this time. */
const ONE_REBASE_MS = 10_000;

/**
 * Whether two commits look like parts of one "rebase and merge": the same committer, at nearly the same time.
 */
export function isSameRebase(commit: Commit, last: Commit): boolean {
  if (commit.committedAt === null || last.committedAt === null) return false;
  return (
    commit.committerEmail === last.committerEmail &&
    Math.abs(last.committedAt - commit.committedAt) <= ONE_REBASE_MS
  );
}
