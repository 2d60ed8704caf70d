import type { Instant } from './time.js';

/** How a workflow run, or a deployment to production, ended on one commit. */
export interface Outcome<Time extends Instant = Instant> {
  readonly kind: 'workflow' | 'deployment';
  /** The workflow or the environment. */
  readonly name: string;
  /** In lower case, and perhaps abbreviated. */
  readonly sha: string;
  readonly at: Time;
  readonly isSuccess: boolean;
}

export interface IssueEvent<Time extends Instant = Instant> {
  readonly issue: number;
  readonly kind: 'closed' | 'reopened';
  readonly at: Time;
  /** GitHub's own number, which orders the events of one second. */
  readonly id: number | null;
  /** The commit that closed it, where the event names one. */
  readonly sha: string | null;
}

/** What the forge recorded, apart from any worker's report. In no particular order, and perhaps repeated. */
export interface ForgeRecords<Time extends Instant = Instant> {
  readonly outcomes: readonly Outcome<Time>[];
  readonly issueEvents: readonly IssueEvent<Time>[];
}
