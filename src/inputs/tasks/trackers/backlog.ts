import { posix } from 'node:path';
import { parseDocument } from 'yaml';
import * as z from 'zod';
import { DONE_WORDS, hint, stamp, status, taskId, textOf, type TaskFile, type Tracker } from '../tracker.js';

/** Its folder can have any name, so which of these are task files is known only once the configs are read. */
export const MAYBE_BACKLOG_TASK = /^(.*?)\/(?:archive\/tasks|tasks|completed)\/(?!readme\.md$)[^/]+\.md$/i;
export const BACKLOG_CONFIG = /(^|\/)(backlog\.config|\.?backlog\/config)\.ya?ml$/;

const USUAL_FOLDER = /(^|\/)\.?backlog$/;
const GIVEN_UP = /cancel|won.?t|reject|abandon|block|hold|defer|archiv/;
const FRONT_MATTER = /^\s*---[ \t]*\r?\n(.*?\n)---/s;
const FIELD = /^(id|title|status|created_date|updated_date):(.*(?:\r?\n[ \t]+.*)*)/gm;

const yamlIn = (text: string): unknown => {
  const document = parseDocument(text, { schema: 'failsafe' });
  try {
    return document.errors.length > 0 ? undefined : document.toJS();
  } catch {
    return undefined;
  }
};

const config = z.object({ backlog_directory: hint, statuses: z.array(status).catch([]) });
const frontMatter = z.object({ id: taskId, title: hint, status, created_date: hint, updated_date: stamp });

/** Field by field, since the tool itself accepts front matter that is not YAML, such as `assignee: @u1`. */
function fieldsOf(matter: string): Record<string, unknown> {
  const fields = [...matter.matchAll(FIELD)].map(([, name, value = '']) => {
    const isQuoted = /^\s*["'>|]/.test(value);
    return [name, (isQuoted ? yamlIn(value.trimStart()) : undefined) ?? value];
  });
  return Object.fromEntries(fields);
}

/** Boxes under other headings, such as Definition of Done, may not apply to the task. */
function uncheckedCriteria(text: string): number[] {
  const lines: number[] = [];
  let depth = 0;
  let isFenced = false;
  for (const [index, line] of text.split('\n').entries()) {
    if (/^\s*(```|~~~)/.test(line)) isFenced = !isFenced;
    if (isFenced) continue;
    const level = /^#+(?=\s)/.exec(line)?.[0].length;
    if (level && /^#+\s+acceptance criteria/i.test(line)) depth = level;
    else if (level && level <= depth) depth = 0;
    else if (depth > 0 && /^\s*[-*+] \[ \]/.test(line)) lines.push(index + 1);
  }
  return lines;
}

/** `configs` is every version of every config in the history, since a folder or a status may have been renamed. */
export function backlog(configs: readonly { readonly path: string; readonly bytes: Buffer }[]): Tracker {
  const folders = new Set<string>();
  const doneWords = new Set(DONE_WORDS);
  for (const { path, bytes } of configs) {
    const { data } = config.safeParse(yamlIn(textOf(bytes)));
    if (data?.backlog_directory) folders.add(posix.join(posix.dirname(path), data.backlog_directory, '.'));
    // The tool takes the last column of the board as the finished one.
    const last = data?.statuses.at(-1);
    if (last && !GIVEN_UP.test(last)) doneWords.add(last);
  }

  function parse(bytes: Buffer): TaskFile {
    const text = textOf(bytes);
    const matter = FRONT_MATTER.exec(text)?.[1];
    if (matter === undefined)
      return { tasks: [], damage: { problem: 'it has no front matter', isForeign: true } };
    if (/^<{7}/m.test(matter))
      return { tasks: [], damage: { problem: 'it has an unresolved merge conflict' } };
    const { data } = frontMatter.safeParse(fieldsOf(matter));
    if (!data) return { tasks: [], damage: { problem: 'its front matter has no id or no status' } };
    const { id, title = '', created_date: origin, updated_date: updatedAt } = data;
    const isDone = doneWords.has(data.status);
    return {
      tasks: [{ id, title, isDone, origin, updatedAt, unchecked: isDone ? uncheckedCriteria(text) : [] }],
    };
  }

  function projectOf(path: string): string | undefined {
    const folder = MAYBE_BACKLOG_TASK.exec(path)?.[1];
    return folder && (USUAL_FOLDER.test(folder) || folders.has(folder)) ? posix.dirname(folder) : undefined;
  }

  return { name: 'backlog', projectOf, batch: 256, parse };
}
