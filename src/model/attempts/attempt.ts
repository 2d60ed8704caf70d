/**
 * The types for attempts. An attempt is one start of an agent on a task. `RecordedAttempt` is how it was
 * read, and `Attempt` is how it stood at the cutoff.
 */
import type { Admitted, Instant } from '../../base/time.js';

export const ATTEMPT_FORMAT = 'recount.attempt/1';

export const COMMIT_ID = /^[0-9a-fA-F]{4,64}$/;

export const ROLES = ['worker', 'auditor', 'human'] as const;
export type Role = (typeof ROLES)[number];

/** The ways to decide whether an attempt made progress. docs/stalls.md ("Progress rules") defines each. */
export const PROGRESS_RULES = ['work-file', 'head-moved', 'edit-or-commit', 'artifacts', 'declared'] as const;
export type ProgressRule = (typeof PROGRESS_RULES)[number];

/**
 * The kind of file that an attempt came from. `ledger` is recount's format, or any table with the same
 * fields.
 */
export type AttemptSource = 'ledger' | 'ralph' | 'claude-code' | 'claude-headless' | 'codex' | 'pull-request';

/** Yes, no, or null for unknown. */
export type Answer = boolean | null;

/** Returns yes if any answer is yes. Otherwise it returns unknown if any is unknown, and else no. */
export function combineAnswers(answers: readonly Answer[]): Answer {
  return answers.includes(true) || (answers.includes(null) ? null : false);
}

/**
 * Whether the attempt made progress, under each rule. `artifacts` is left out, since it needs the earlier
 * attempts.
 */
export type ProgressSigns = Readonly<Record<Exclude<ProgressRule, 'artifacts'>, Answer>>;

export const UNKNOWN_SIGNS: ProgressSigns = {
  'work-file': null,
  'head-moved': null,
  'edit-or-commit': null,
  declared: null,
};

const internedSigns = new Map<number, ProgressSigns>();

/** Returns the one object that stands for all equal signs. That saves memory, since few combinations exist. */
export function internSigns(signs: ProgressSigns): ProgressSigns {
  // Each answer is one digit of a number in base 3.
  let key = 0;
  for (const answer of [signs['work-file'], signs['head-moved'], signs['edit-or-commit'], signs.declared])
    key = key * 3 + (answer === null ? 2 : Number(answer));
  if (!internedSigns.has(key)) internedSigns.set(key, { ...UNKNOWN_SIGNS, ...signs });
  return internedSigns.get(key) ?? signs;
}

/** A file that an attempt's commits changed, with its blob ids. Null means that the file did not exist. */
export interface ContentChange {
  readonly path: string;
  readonly before: string | null;
  readonly after: string | null;
}

/**
 * Commit ids as a record gives them, which may be abbreviated. A null base means the result's first parent.
 */
export interface CommitRange {
  readonly base: string | null;
  readonly result: string;
}

/** The result of an attempt, or of one turn of it. */
export interface AttemptOutcome {
  readonly signs: ProgressSigns;
  /** The task's total number of artifacts so far. */
  readonly artifacts: number | null;
  /** A text that is the same whenever an attempt fails in the same way. */
  readonly failure: string | null;
  readonly costUsd: number | null;
  /** The log shows an edit but not the file that was edited, as happens in a redacted log. */
  readonly hasHiddenEdit?: boolean;
}

export const UNKNOWN_OUTCOME: AttemptOutcome = {
  signs: UNKNOWN_SIGNS,
  artifacts: null,
  failure: null,
  costUsd: null,
};

/**
 * One stretch of work. A session has a turn for each prompt, so resuming it later does not change what it had
 * done by an earlier cutoff.
 */
export interface Turn extends AttemptOutcome {
  readonly startedAt: Instant;
  readonly endedAt: Instant | null;
  /**
   * The commits for git to check. `otherSigns` holds the signs of progress that do not depend on those commits.
   */
  readonly commits?:
    | { readonly ranges: readonly CommitRange[]; readonly otherSigns: ProgressSigns }
    | undefined;
  /** What git found. `at` is the date of the latest commit that was checked. */
  readonly checked?: {
    readonly at: Instant;
    readonly signs: ProgressSigns;
    readonly changes: readonly ContentChange[];
  };
}

/** An attempt as it was read. It never holds a prompt, a tool's output or an absolute path. */
export interface RecordedAttempt {
  readonly source: AttemptSource;
  readonly role: Role;
  /** The task that is known from the start. From the time `named.at` on, `named.task` replaces it. */
  readonly task: string | null;
  /** A task that only became known during the session, when a branch or a prompt named it. */
  readonly named?: { readonly task: string; readonly at: Instant } | undefined;
  /** In time order. The turns of a session add up. In a ledger, each turn replaces the one before it. */
  readonly turns: readonly [Turn, ...Turn[]];
}

/** The evidence of attempts, as it was read. */
export interface RecordedAttempts {
  readonly recorded: readonly RecordedAttempt[];
  /** Set if pull requests count as attempts too. It returns the task's name for an issue such as `owner/name#7`. */
  readonly nameIssueTask?: ((issue: string) => string) | undefined;
}

/** An attempt as it stood at the cutoff. One that was still running has no end and no outcome. */
export interface Attempt extends AttemptOutcome {
  readonly source: AttemptSource;
  readonly role: Role;
  readonly task: string | null;
  readonly startedAt: Admitted;
  readonly endedAt: Admitted | null;
  /** Null if git was not asked, or could not answer. */
  readonly changes: readonly ContentChange[] | null;
  /** False if it started before `--since`. It is then not counted, but it can still be part of a streak. */
  readonly isInWindow: boolean;
}
