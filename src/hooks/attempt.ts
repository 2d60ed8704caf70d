/**
 * Records a Claude Code session as one attempt in the ledger. It is recorded when the session starts, so that
 * a session which crashes still counts, and again each time the agent stops.
 */
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import * as z from 'zod';
import { gateStall } from '../gates/stall/gate.js';
import { findCurrentBranch } from '../git/checkout/checkout.js';
import { readWorktreeChanges } from '../git/checkout/local-changes.js';
import { withRepository, type Repository } from '../git/repository.js';
import { createWorkFilter } from '../inputs/attempts/bookkeeping.js';
import { createTaskNaming } from '../inputs/attempts/task-names.js';
import { openInputs } from '../inputs/files/inputs.js';
import { ATTEMPT_LEDGER } from '../commands/record/ledger-kinds.js';
import { attemptSchema } from '../model/attempts/attempt-record.js';
import { ATTEMPT_FORMAT } from '../model/attempts/attempt.js';
import { formatIsoTime } from '../base/calendar.js';
import { RecountError } from '../base/errors.js';
import type { Instant } from '../base/time.js';
import type { HookSettings } from '../options/hook.js';
import { stallOptions } from '../options/stall.js';
import { appendRecord } from '../writing/append.js';
import { badEventError, isWaitingForAgents, type HookEvent, type Reply } from './event.js';
import { findAgentWorktree } from './project.js';

const LEDGER_OPTIONS = { kind: ATTEMPT_LEDGER, inputs: [] };

/** The sources of a `SessionStart` event that continue a session, and so start no new attempt. */
const CONTINUING_SOURCES = new Set<unknown>(['resume', 'compact']);

/** The line that is written when a session starts. */
const openingSchema = attemptSchema.extend({
  /** A digest of the uncommitted work that was there at the start, which is not this session's progress. */
  uncommitted_sha256: z.string().optional(),
  /** The id of a session that was forked from this attempt, and continues it. */
  fork_id: z.string().optional(),
});
type Opening = z.output<typeof openingSchema>;

/**
 * Asks git, and resolves to undefined if it cannot answer. The attempt is then recorded with unknown
 * progress.
 */
async function tryGit<T>(
  { repo = '.', engine }: HookSettings,
  ask: (repository: Repository) => Promise<T>,
): Promise<T | undefined> {
  return withRepository(repo, engine, ask).catch((error: unknown) => {
    if (error instanceof RecountError) return undefined;
    throw error;
  });
}

/** Hashes how the work files on disk differ from a commit. Undefined if they do not differ. */
async function hashWorkSince(
  repository: Repository,
  id: string,
  { attempts = '', bookkeeping }: HookSettings,
): Promise<string | undefined> {
  const commit = await repository.findCommit(id);
  if (!commit) return undefined;
  const isWork = createWorkFilter(bookkeeping);
  const { changes } = await readWorktreeChanges(repository, commit);
  const work = changes.filter(({ path }) => isWork(path) && basename(path) !== basename(attempts));
  return work.length > 0 ? hash('sha256', JSON.stringify(work)) : undefined;
}

async function findTask(settings: HookSettings): Promise<string | null> {
  const naming = createTaskNaming(settings);
  if (settings.task !== undefined) return naming.fromRecord(settings.task);
  const branch = await tryGit(settings, findCurrentBranch);
  return (branch && naming.fromBranch(branch)) ?? naming.fallback;
}

/** Runs the stall gate. A hook cannot refuse to start a session, so the answer is only advice. */
async function getStallAdvice(task: string, attempts: string, settings: HookSettings): Promise<Reply> {
  if (!existsSync(attempts)) return {};
  const { repo, engine } = settings;
  const rule = z.object(stallOptions).parse(settings);
  const { outcome, summary } = await gateStall({ ...rule, task, attempts, repo, engine });
  return outcome === 'pass' ? {} : { notice: summary, context: `recount gate stall: ${summary}` };
}

export async function openAttempt(event: HookEvent, settings: HookSettings, now: Instant): Promise<Reply> {
  const { attempts } = settings;
  if (attempts === undefined || CONTINUING_SOURCES.has(event.source)) return {};
  if (event.session_id === undefined) throw badEventError('session_id is missing');
  const openings = await readOpenings(attempts);
  if (findOpening(openings, event)) return {};
  const task = await findTask(settings);
  if (task === null) {
    const notice =
      'This session was not recorded, since it has no task. Work on a branch, set RECOUNT_TASK, or give --default-task.';
    return { notice };
  }
  // The event does not say which session was forked, so a fork is taken to continue the task's latest
  // attempt.
  const parent = event.source === 'fork' ? openings.findLast((opening) => opening.task === task) : undefined;
  if (parent) {
    await appendRecord(attempts, { ...parent, fork_id: event.session_id }, LEDGER_OPTIONS);
    return {};
  }
  const opening: Opening = {
    schema: ATTEMPT_FORMAT,
    task,
    attempt_id: event.session_id,
    started_at: formatIsoTime(now),
    ...(await tryGit(settings, async (repository) => {
      const base_sha = await repository.resolve('HEAD');
      return { base_sha, uncommitted_sha256: await hashWorkSince(repository, base_sha, settings) };
    })),
  };
  // The gate runs before the line is written, so that it does not count this attempt.
  return getStallAdvice(task, attempts, settings).finally(() =>
    appendRecord(attempts, opening, LEDGER_OPTIONS),
  );
}

/** Reads the lines that were written at the start of a session, in order. */
async function readOpenings(attempts: string): Promise<Opening[]> {
  if (!existsSync(attempts)) return [];
  const file = await openInputs({ base: '.', tz: 'UTC' }).file('attempts', { path: attempts });
  const openings: Opening[] = [];
  const visit = (row: unknown): void => {
    const { data } = openingSchema.safeParse(row);
    if (data?.attempt_id !== undefined && data.ended_at === undefined) openings.push(data);
  };
  await file.records(visit, { skipHalfWrittenLine: true });
  return openings;
}

function findOpening(openings: readonly Opening[], { session_id }: HookEvent): Opening | undefined {
  return openings.find(({ attempt_id, fork_id }) => (fork_id ?? attempt_id) === session_id);
}

/**
 * Returns the fields that record progress. For commits, those are the two ids, which the stall gate checks
 * with git later. Uncommitted work cannot be checked later, so it is recorded as declared progress.
 */
async function measureProgress(
  repository: Repository,
  { base_sha, uncommitted_sha256 }: Opening,
  settings: HookSettings,
): Promise<Partial<Opening>> {
  if (base_sha === undefined) return {};
  const result_sha = await repository.resolve('HEAD');
  const hasUncommittedProgress =
    (await hashWorkSince(repository, result_sha, settings)) !== undefined &&
    (await hashWorkSince(repository, base_sha, settings)) !== uncommitted_sha256;
  return hasUncommittedProgress ? { progress: true } : { base_sha, result_sha };
}

/** Records how the attempt stands at a stop. `failure` holds the codes of what did not pass. */
export async function closeAttempt(
  event: HookEvent,
  settings: HookSettings,
  now: Instant,
  failure: string | undefined,
): Promise<void> {
  const { attempts } = settings;
  if (attempts === undefined || isWaitingForAgents(event)) return;
  const opening = findOpening(await readOpenings(attempts), event);
  if (!opening) return;
  const { schema, task, attempt_id, started_at } = opening;
  // The opening describes the project's own checkout, so progress in another worktree is unknown.
  const progress =
    findAgentWorktree(event, settings) === undefined
      ? await tryGit(settings, (repository) => measureProgress(repository, opening, settings))
      : undefined;
  // The clock may have been set back, and the ledger's reader refuses an attempt that ends before it starts.
  const ended_at = formatIsoTime(Math.max(now, z.coerce.date().parse(started_at).getTime()));
  const closing = { schema, task, attempt_id, started_at, ended_at, ...progress, failure };
  await appendRecord(attempts, closing, LEDGER_OPTIONS);
}
