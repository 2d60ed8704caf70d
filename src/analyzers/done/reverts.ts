/** Which commits were reverted, by what their messages say. It cannot see a change that was undone by hand. */
import type { Commit } from '../../model/commit.js';
import type { Lineage } from '../../model/lineage.js';

export interface Reverts {
  /** It takes a change out, as opposed to putting a reverted one back. */
  readonly isUndoing: (id: string) => boolean;
  /** It reverts any commit, and so brings back older rows on purpose. */
  readonly isRevert: (id: string) => boolean;
  /** The commits that reverted this one, oldest first. */
  readonly revertsOf: (id: string) => readonly string[];
  /** Whether a revert still holds: nothing that holds has reverted it in turn. */
  readonly holds: (revert: string) => boolean;
}

const BY_ID = /\bThis reverts commit ([0-9a-f]{7,64})\b/gi;
/** A squashed pull request keeps git's subject and loses the line with the id. */
const BY_SUBJECT = /^Revert "(.+)"(?: \(#\d+\))?$/;

const subjectOf = ({ message }: Commit): string => message.split('\n', 1)[0]?.trim() ?? '';

/** A merge is reverted with all that it brought in. */
function broughtBy(target: Commit, { commits, position, isAncestor }: Lineage): string[] {
  const [mainline = '', ...branches] = target.parents;
  const brought = new Set([target.id]);
  const pending = new Set(branches);
  for (const id of pending) {
    if (isAncestor(id, mainline)) continue;
    brought.add(id);
    for (const parent of commits[position(id)]?.parents ?? []) pending.add(parent);
  }
  return [...brought];
}

export function revertsIn(lineage: Lineage): Reverts {
  const { commits, position } = lineage;
  const withId = (id: string): Commit | undefined =>
    commits[position(id)] ?? commits.find((commit) => commit.id.startsWith(id));
  const lastWithSubject = new Map<string, Commit>();
  const isUndoing = new Map<string, boolean>();
  const revertsOf = new Map<string, string[]>();
  for (const commit of commits) {
    const subject = subjectOf(commit);
    const ids = [...commit.message.matchAll(BY_ID)].map(([, id = '']) => id.toLowerCase());
    const quoted = BY_SUBJECT.exec(subject)?.[1];
    if (ids.length > 0 || quoted !== undefined) {
      const named = ids.flatMap((id) => withId(id) ?? []);
      // After a rebase the id names a commit that is gone, while its copy has the same subject.
      const targets = named.length > 0 || !quoted ? named : [lastWithSubject.get(quoted) ?? []].flat();
      isUndoing.set(commit.id, !targets.some(({ id }) => isUndoing.get(id)));
      for (const id of targets.flatMap((target) => broughtBy(target, lineage))) {
        if (position(id) < position(commit.id)) revertsOf.set(id, [...(revertsOf.get(id) ?? []), commit.id]);
      }
    }
    lastWithSubject.set(subject, commit).set(subject.replace(/ \(#\d+\)$/, ''), commit);
  }
  const holding = new Set<string>();
  for (const id of [...isUndoing.keys()].reverse()) {
    if (!revertsOf.get(id)?.some((later) => holding.has(later))) holding.add(id);
  }
  return {
    isUndoing: (id) => isUndoing.get(id) ?? false,
    isRevert: (id) => isUndoing.has(id),
    revertsOf: (id) => revertsOf.get(id) ?? [],
    holds: (id) => holding.has(id),
  };
}
