/** From the moments of agents' sessions to attempts. A session, with its subagents, copies and resumptions, is one. */
import {
  anyOf,
  NO_OUTCOME,
  type AttemptSource,
  type RecordedAttempt,
  type Turn,
} from '../../model/attempt.js';
import { groupedBy, sortedBy } from '../../model/order.js';
import type { Instant } from '../../model/time.js';
import type { TaskNaming } from './task-names.js';

/** What a tool call does if it succeeds. `isWork` is null where the log hides the path. */
export type Call =
  | { readonly kind: 'edit'; readonly isWork: boolean | null }
  | { readonly kind: 'commit' }
  /** A subagent that is able to edit. */
  | { readonly kind: 'delegation' };

export interface CallResult {
  readonly isError: boolean;
  readonly commits: readonly string[];
}

/** All that is kept of one row. */
export interface Moment {
  readonly at: Instant;
  /** An `aside` is what the program itself says, such as the echo of a local command. */
  readonly kind: 'prompt' | 'aside' | 'work' | 'subagent';
  readonly branchTask?: string | undefined;
  readonly promptTask?: string | undefined;
  readonly calls?: readonly (readonly [id: string, call: Call])[] | undefined;
  readonly results?: readonly (readonly [id: string, result: CallResult])[] | undefined;
}

const COMMIT_COMMAND = /\bgit\b[^|;&\n]{0,200}\s(?:commit|cherry-pick|revert)(?![\w-])/;
const COMMIT_LINE = /\[[^\]\n]{1,250} ([0-9a-f]{7,64})\] /g;

export function shellCall(command: string): Call | undefined {
  return COMMIT_COMMAND.test(command) ? { kind: 'commit' } : undefined;
}

/** A commit can be made by a command that goes on to fail, so its line counts whatever the exit code. */
export function commitResult(output: string, hasFailed: boolean): CallResult {
  // A piece of a string would keep the whole output in memory.
  const commits = [...output.matchAll(COMMIT_LINE)].map(([, id = '']) => Buffer.from(id).toString());
  return {
    commits,
    isError: hasFailed || /nothing (?:added )?to commit|no changes added to commit/.test(output),
  };
}

function turnOf(moments: readonly Moment[], startedAt: Instant): Turn {
  const results = new Map(moments.flatMap((moment) => moment.results ?? []));
  const calls = [...new Map(moments.flatMap((moment) => moment.calls ?? []))]
    .map(([id, call]) => ({ call, result: results.get(id) }))
    .filter(({ result }) => !result?.isError || result.commits.length > 0);
  const isSubagentLost =
    calls.some(({ call }) => call.kind === 'delegation') && !moments.some(({ kind }) => kind === 'subagent');
  const doubt = isSubagentLost ? null : false;
  // A call with no result may or may not have run, and a quiet commit prints no id.
  const edits = calls.flatMap(({ call, result }) => (call.kind === 'edit' ? [{ ...call, result }] : []));
  const commits = calls.flatMap(({ call, result }) =>
    call.kind === 'commit' ? [result?.commits ?? []] : [],
  );
  const edited = anyOf([doubt, ...edits.map(({ result }) => (result ? true : null))]);
  const editedWork = anyOf([doubt, ...edits.map(({ isWork, result }) => isWork && (result ? true : null))]);
  const committed = anyOf([doubt, ...commits.map((ids) => ids.length > 0 || null)]);
  // Without git, a commit is taken to hold the edits that the log shows. If it shows none, it could hold anything.
  const committedWork = committed === false || edited ? false : null;
  const quiet = commits.some((ids) => ids.length === 0) ? null : false;
  const ranges = [...new Set(commits.flat())].sort().map((result) => ({ base: null, result }));
  const apart = {
    'work-file': anyOf([editedWork, quiet]),
    'head-moved': false,
    'edit-or-commit': anyOf([edited, quiet]),
    declared: null,
  };
  return {
    ...NO_OUTCOME,
    startedAt,
    endedAt: moments.at(-1)?.at ?? startedAt,
    signs: {
      'work-file': anyOf([editedWork, committedWork]),
      'head-moved': committed,
      'edit-or-commit': anyOf([edited, committed]),
      declared: null,
    },
    commits: ranges.length > 0 ? { ranges, apart } : undefined,
  };
}

const opens = ({ kind }: Moment): boolean => kind === 'prompt' || kind === 'aside';

/** A prompt opens a turn, unless it was typed while a call was waiting for a result that did come. */
function stretchesOf(moments: readonly Moment[]): Moment[][] {
  const answeredAt = new Map(
    moments.flatMap(({ at, results = [] }) => results.map(([id]) => [id, at] as const)),
  );
  const stretches: Moment[][] = [];
  let busyUntil = -Infinity;
  for (const moment of moments) {
    const current = stretches.at(-1);
    if (current && (!opens(moment) || moment.at <= busyUntil)) current.push(moment);
    else stretches.push([moment]);
    for (const [id] of moment.calls ?? []) busyUntil = Math.max(busyUntil, answeredAt.get(id) ?? -Infinity);
  }
  return stretches;
}

function attemptOf(source: AttemptSource, all: readonly Moment[], naming: TaskNaming): RecordedAttempt[] {
  const moments = sortedBy(
    all,
    ({ at }) => at,
    (moment) => Number(!opens(moment)),
    (moment) => JSON.stringify(moment),
  );
  // A subagent whose parent is missing, or a session that only ran /exit, is no opening.
  const stretches = stretchesOf(moments);
  const start = stretches.findIndex((stretch) =>
    stretch.some(({ kind }) => kind === 'prompt' || kind === 'work'),
  );
  const worked = start < 0 ? [] : stretches.slice(start);
  const [first, ...rest] = worked.map((stretch) => turnOf(stretch, stretch[0]?.at ?? 0));
  if (!first) return [];
  const firstPrompt = moments.find(({ kind }) => kind === 'prompt');
  const names = worked.flat().flatMap((moment) => {
    const task = moment.branchTask ?? (moment === firstPrompt ? moment.promptTask : undefined);
    return task === undefined || moment.kind === 'subagent' ? [] : [{ task, at: moment.at }];
  });
  return [{ source, role: 'worker', task: naming.fallback, named: names[0], turns: [first, ...rest] }];
}

export interface Sessions {
  add(session: string, moment: Moment): void;
  /** The two ids are one attempt. */
  join(a: string, b: string): void;
  attempts(): RecordedAttempt[];
}

export function newSessions(source: AttemptSource, naming: TaskNaming): Sessions {
  const momentsOf = new Map<string, Moment[]>();
  const parents = new Map<string, string>();
  const rootOf = (session: string): string => {
    let root = session;
    for (let parent = parents.get(root); parent !== undefined; parent = parents.get(root)) root = parent;
    return root;
  };
  return {
    add(session, moment) {
      const moments = momentsOf.get(session);
      if (moments) moments.push(moment);
      else momentsOf.set(session, [moment]);
    },
    join(a, b) {
      if (rootOf(a) !== rootOf(b)) parents.set(rootOf(a), rootOf(b));
    },
    attempts: () =>
      groupedBy(momentsOf, ([session]) => rootOf(session)).flatMap(([, parts]) =>
        attemptOf(
          source,
          parts.flatMap(([, moments]) => moments),
          naming,
        ),
      ),
  };
}
