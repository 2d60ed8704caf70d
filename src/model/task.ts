export type TrackerName = 'backlog' | 'beads' | 'ralph' | 'taskmaster';

/** One task in one file. */
export interface TaskRef {
  readonly tracker: TrackerName;
  /** Its project, id and title. Ids alone are reused. */
  readonly key: string;
  readonly id: string;
  readonly title: string;
  readonly path: string;
}

/** Beads writes its whole file from a database, so this many changes at once are an import, not decisions. */
export const BULK = 10;

/** The new row is no newer than the one that it replaces, or got its time together with many others. */
export type StampDoubt = 'stale-copy' | 'import-stamp';

/** What one commit did to one task. */
export type TaskEvent = TaskRef & { readonly commit: string } & (
    | { readonly kind: 'listed' }
    /** It was moved, renumbered or retitled, and is still the task that had the key `was`. */
    | { readonly kind: 'renamed'; readonly was: string }
    | { readonly kind: 'done' | 'undone'; readonly doubt?: StampDoubt | undefined }
    /** The id of this done task now belongs to one with another title, which is not done. */
    | { readonly kind: 'replaced' }
  );

/** A version of a task file that could not be read, in whole or in part. */
export interface TaskFileGap {
  readonly commit: string;
  /** Where a tree is missing, its folder. */
  readonly path: string;
  readonly line: number | null;
  /** Null where a partial clone lacks it. */
  readonly problem: string | null;
}

/** The task files of a history, replayed. */
export interface TaskHistory {
  readonly events: readonly TaskEvent[];
  readonly gaps: readonly TaskFileGap[];
  /** The commits that change more than a tracker's own files. */
  readonly workCommits: ReadonlySet<string>;
  /** Tasks that the snapshot shows as done, with acceptance criteria that are not ticked. */
  readonly unchecked: readonly (TaskRef & { readonly lines: readonly number[] })[];
}
