/** Synthetic logs in the shapes that Claude Code, Codex and Ralph write. Whatever is private holds SECRET. */
import { createHash } from 'node:crypto';
import { jsonLines } from '../../support/attempts.js';
import { at } from '../../support/audit.js';

export const CWD = '/home/SECRET-user/project';

export const edit = (path, isError = false) => ({
  name: 'Edit',
  input: { file_path: `${CWD}/${path}` },
  isError,
});
export const bash = (command, output = 'SECRET output') => ({ name: 'Bash', input: { command }, output });

/** One prompt and its tool calls, a second apart. */
export function claudeRows(session, start, calls, { prompt = 'SECRET prompt', ...fields } = {}) {
  const messages = [
    ['user', prompt],
    ...calls.flatMap(({ name, input, output = 'SECRET output', isError }, nth) => {
      const id = `call-${start}-${nth}`;
      return [
        ['assistant', [{ type: 'tool_use', id, name, input }]],
        ['user', [{ type: 'tool_result', tool_use_id: id, content: output, is_error: isError }]],
      ];
    }),
    ['assistant', [{ type: 'text', text: 'SECRET answer' }]],
  ];
  return messages.map(([type, content], nth) => ({
    type,
    sessionId: session,
    uuid: createHash('md5').update(`${session} ${start} ${nth}`).digest('hex'),
    timestamp: at(start + nth),
    cwd: CWD,
    gitBranch: 'fix/T-1',
    message: { content },
    ...fields,
  }));
}

export const claude = (...args) => jsonLines(claudeRows(...args));

/** `calls` are pairs of a call's payload and its output. */
export function codex(id, start, calls, meta = {}) {
  const rows = [
    ['session_meta', { id, cwd: CWD, git: { branch: 'fix/T-1' }, ...meta }],
    ['event_msg', { type: 'user_message', message: 'SECRET prompt' }],
    ...calls.flatMap(([call, output], nth) => [
      ['response_item', { ...call, call_id: `${id}-${nth}` }],
      ['response_item', { type: `${call.type}_output`, call_id: `${id}-${nth}`, output }],
    ]),
    ['event_msg', { type: 'task_complete' }],
  ];
  return jsonLines(rows.map(([type, payload], nth) => ({ timestamp: at(start + nth), type, payload })));
}

export const patch = (path) => ({
  type: 'custom_tool_call',
  name: 'apply_patch',
  input: `*** Begin Patch\n*** Update File: ${path}\n+SECRET\n*** End Patch`,
});

export const exec = (cmd) => ({
  type: 'function_call',
  name: 'exec_command',
  arguments: JSON.stringify({ cmd }),
});

export function ralph(
  hour,
  { mode = 'build', after = 'aaaaaaa', changed = '(none)', uncommitted = '(none)' },
) {
  return `# Ralph Run Summary

- Mode: ${mode}
- Story: US-1: Fix the tab
- Started: 2026-03-01 0${hour}:00:00
- Ended: 2026-03-01 0${hour}:10:00
- Status: success

## Git
- Head (before): aaaaaaa
- Head (after): ${after}

### Changed Files (commits)
- ${changed}

### Uncommitted Changes
- ${uncommitted}
`;
}

export const headless = (result, fields) => ({
  type: 'result',
  subtype: 'success',
  is_error: false,
  session_id: 'one-for-all',
  result: `SECRET answer\n${result}`,
  ...fields,
});
