/** A Codex rollout. `task_complete` ends a turn, not a task, so it is not read. */
import { anyOf } from '../../model/attempt.js';
import { invalid } from '../../model/errors.js';
import { isFields, type Fields } from '../files/field-names.js';
import type { InputFile } from '../files/input-file.js';
import { projectPath } from './bookkeeping.js';
import { textIn, timeIn, type Reading, type RecordFormat, type RowReader } from './format.js';
import { commitResult, newSessions, shellCall, type Call, type Moment, type Sessions } from './session.js';

const ROW_TYPES = new Set<unknown>(['session_meta', 'response_item', 'event_msg', 'turn_context']);
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
const FAILED =
  /^(?:apply_patch verification failed|patch rejected|aborted|failed|error)|"exit_code": ?-?[1-9]|^(?:Exit code:|Process exited with code) -?[1-9]/im;

/** Every string in a value, one a line. Arguments and output are often JSON within a string. */
function stringsIn(value: unknown): string {
  if (typeof value === 'string') return value;
  return typeof value === 'object' && value !== null ? Object.values(value).map(stringsIn).join('\n') : '';
}

function commandIn({ input, arguments: given, action }: Fields): string {
  try {
    const parsed: unknown = typeof given === 'string' ? JSON.parse(given) : (input ?? action);
    const words = isFields(parsed) ? parsed.command : undefined;
    return Array.isArray(words) ? words.join(' ') : stringsIn(parsed);
  } catch {
    return stringsIn(given);
  }
}

function callOf(payload: Fields, cwd: string | undefined, { isWork }: Reading): Call | undefined {
  const command = commandIn(payload);
  const isPatch =
    payload.name === 'apply_patch' || /\bapply_patch\b[^]{0,40}\*\*\* Begin Patch/.test(command);
  if (!isPatch) return shellCall(command);
  const paths = [...command.matchAll(PATCHED_FILE)].map(([, path = '']) => projectPath(path.trim(), cwd));
  return { kind: 'edit', isWork: paths.length > 0 ? anyOf(paths.map(isWork)) : null };
}

/** The session that this one was spawned, or forked, from. */
function parentOf(meta: Fields): string | undefined {
  const spawned = /"parent_thread_id":"([^"]+)"/.exec(JSON.stringify(meta.source ?? null))?.[1];
  return spawned ?? textIn(meta.parent_thread_id) ?? textIn(meta.forked_from_id);
}

function readerOf(file: InputFile, sessions: Sessions, reading: Reading): RowReader {
  const { naming } = reading;
  const waiting = new Map<string, Call>();
  let [session, cwd, branchTask]: (string | undefined)[] = [];
  let isSubagent = false;

  function begin(meta: Fields, id: string, at: number): void {
    const parent = parentOf(meta);
    if (parent !== undefined) sessions.join(id, parent);
    const branch = isFields(meta.git) ? textIn(meta.git.branch) : undefined;
    [session, cwd, branchTask] = [id, textIn(meta.cwd), branch && naming.fromBranch(branch)];
    // A subagent's file goes on to repeat the header of its parent.
    isSubagent ||= isFields(meta.source) && 'subagent' in meta.source;
    sessions.add(id, { at, kind: isSubagent ? 'subagent' : 'work', branchTask });
  }

  function momentOf({ type }: Fields, payload: Fields): Omit<Moment, 'at'> | undefined {
    if (type === 'event_msg' && payload.type === 'user_message') {
      return { kind: 'prompt', promptTask: naming.fromText(stringsIn(payload.message)) };
    }
    if (type !== 'response_item' || payload.role === 'user' || payload.role === 'developer') return undefined;
    const id = textIn(payload.call_id) ?? '';
    const made = textIn(payload.type)?.endsWith('_call') ? callOf(payload, cwd, reading) : undefined;
    if (made) {
      waiting.set(id, made);
      return { kind: 'work', calls: [[id, made]] };
    }
    const answered = 'output' in payload ? waiting.get(id) : undefined;
    if (!answered) return { kind: 'work' };
    const output = stringsIn(payload.output);
    const result = commitResult(answered.kind === 'commit' ? output : '', FAILED.test(output));
    return { kind: 'work', results: [[id, result]] };
  }

  return (row, line) => {
    const { payload } = row;
    if (!isFields(payload)) return;
    const id = row.type === 'session_meta' ? textIn(payload.id) : undefined;
    if (id !== undefined)
      return begin(payload, id, timeIn('timestamp' in payload ? payload : row, file, line));
    if (session === undefined) {
      throw invalid({
        code: 'missing-field',
        message: 'a Codex rollout opens with a session_meta row that has an id, and this one does not',
        remedy: 'Copy the whole file again.',
        place: { path: file.path, line },
      });
    }
    const moment = momentOf(row, payload);
    if (!moment) return;
    sessions.add(session, {
      ...moment,
      at: timeIn(row, file, line),
      ...(isSubagent && { kind: 'subagent' }),
    });
  };
}

export function codexFormat(reading: Reading): RecordFormat {
  const sessions = newSessions('codex', reading.naming);
  return {
    open: (row, file) =>
      ROW_TYPES.has(row.type) && isFields(row.payload) ? readerOf(file, sessions, reading) : undefined,
    attempts: () => sessions.attempts(),
  };
}
