/**
 * Parses one note in git-ai's format, `authorship/3.0.0`. It lists ranges of lines under each path, and then, below a
 * line `---`, JSON that says who each id is:
 *
 *     src/main.rs
 *       s_c9883b05a2487d::t_9f8e7d6c5b4a32 1-10,15
 *     ---
 *     { "schema_version": "authorship/3.0.0", "sessions": { "s_c9883b05a2487d": { "agent_id": { "tool": ... } } } }
 */
import * as z from 'zod';
import { copyText } from '../../base/copy-text.js';
import { tryOrUndefined } from '../../base/errors.js';
import { getOwn } from '../../base/objects.js';
import { appendTo, sortedBy } from '../../base/order.js';
import type { AgentNote, LineRange, NotedTool } from '../../model/git/note.js';

const optionalText = z.string().trim().nullish();
const agentId = z.object({ tool: optionalText, id: optionalText, model: optionalText });
const sessions = z.record(z.string(), z.object({ agent_id: agentId.nullish() })).nullish();
/** Older releases of git-ai call a session a prompt. */
const metadata = z.object({
  schema_version: z.string().startsWith('authorship/3.'),
  sessions,
  prompts: sessions,
});

type Metadata = z.output<typeof metadata>;

const DIVIDER = /^---[ \t]*$/m;
const ENTRY = /^ {2}(\S+) (\S+)$/;
const RANGE = /^([1-9]\d{0,14})(?:-([1-9]\d{0,14}))?$/;
/** What git-ai writes where it could not tell the tool or the model. */
const PLACEHOLDERS = new Set(['', 'unknown', 'default', '<synthetic>']);

export function createUnreadNote(problem: string): AgentNote {
  return { tools: [], linesByPath: new Map(), hasUndefinedId: false, problem };
}

function parseRanges(text: string): LineRange[] | undefined {
  const ranges = text.split(',').map((range): LineRange => {
    const [, first, last = first] = RANGE.exec(range) ?? [];
    return [Number(first), Number(last)];
  });
  return ranges.every(([first, last]) => first <= last) ? ranges : undefined;
}

/** Sorts ranges, and joins those that overlap or touch, so that no line is counted twice. */
function joinRanges(ranges: readonly LineRange[]): LineRange[] {
  const joined: [number, number][] = [];
  for (const [first, last] of sortedBy(ranges, ([start]) => start)) {
    const previous = joined.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else joined.push([first, last]);
  }
  return joined;
}

/** Finds who an id stands for. The result is undefined if the note does not say. */
function findWriter(key: string, note: Metadata): NotedTool | 'person' | undefined {
  if (key.startsWith('h_')) return 'person';
  const [session = ''] = key.split('::');
  const agent = getOwn((key.startsWith('s_') ? note.sessions : note.prompts) ?? {}, session)?.agent_id;
  const [tool, model] = [agent?.tool ?? '', agent?.model ?? ''];
  if (tool === 'human') return 'person';
  if (PLACEHOLDERS.has(tool)) return undefined;
  return { tool, model: PLACEHOLDERS.has(model) ? null : model, namesRun: Boolean(agent?.id) };
}

/** It never throws. A note that is not in the format is returned with its `problem`. */
export function parseNote(bytes: Buffer): AgentNote {
  const text = bytes.toString();
  const divider = text.search(DIVIDER);
  if (divider < 0) return createUnreadNote('it has no line "---", so git-ai did not write it');
  const { data } = metadata.safeParse(tryOrUndefined((): unknown => JSON.parse(text.slice(divider + 3))));
  if (!data) return createUnreadNote('what follows "---" is not the JSON of authorship/3');

  const [tools, rangesByPath] = [new Map<string, NotedTool>(), new Map<string, LineRange[]>()];
  let hasUndefinedId = false;
  let path: string | undefined;
  // A slice of the text would keep all of it in memory, and a note may hold megabytes of an agent's transcript.
  const lines = copyText(text.slice(0, divider)).split(/\r\n?|\n/);
  for (const [index, line] of lines.map((each) => each.trimEnd()).entries()) {
    if (line === '') continue;
    if (!line.startsWith('  ')) {
      path = line.replace(/^"(.*)"$/, '$1');
      continue;
    }
    const [, key = '', written = ''] = ENTRY.exec(line) ?? [];
    const ranges = parseRanges(written);
    if (path === undefined || !ranges)
      return createUnreadNote(`line ${index + 1} is not an id and the lines of a file`);
    const writer = findWriter(key, data);
    if (writer === undefined) hasUndefinedId = true;
    if (writer === undefined || writer === 'person') continue;
    const pair = JSON.stringify([writer.tool, writer.model]);
    if (!tools.get(pair)?.namesRun) tools.set(pair, writer);
    for (const range of ranges) appendTo(rangesByPath, path, range);
  }
  const linesByPath = new Map([...rangesByPath].map(([file, ranges]) => [file, joinRanges(ranges)]));
  return { tools: [...tools.values()], linesByPath, hasUndefinedId, problem: null };
}
