/**
 * Reads the Backlog.md tracker, which keeps each task in a Markdown file with its status in the front matter.
 */
import { posix } from 'node:path';
import * as z from 'zod';
import { DONE_WORDS, lenientText, lenientTime, status, taskId } from './task-fields.js';
import { decodeBytes, tryParseYaml, type TaskFile, type Tracker } from './tracker.js';

/** The tracker's folder can have any name, so only its config shows which of these files really are tasks. */
export const MAYBE_BACKLOG_TASK = /\/(?:tasks|completed)\/(?:.*\/)?(?!readme\.md$)[^/]+\.md$/i;
export const BACKLOG_CONFIG = /(^|\/)(backlog\.config|\.?backlog\/config)\.ya?ml$/;

const TASK_FOLDER = /\/(?:archive\/tasks|tasks|completed)(?=\/)/gi;
const USUAL_FOLDER = /(^|\/)\.?backlog$/;
/** Statuses that may be a board's last column, but do not mean done. */
const NOT_DONE_STATUS = /cancel|won.?t|reject|abandon|block|hold|defer|archiv/;
const FRONT_MATTER = /^\s*---[ \t]*\n(.*?\n)---/s;
const FIELD = /^(id|title|status|created_date|updated_date):(.*(?:\n[ \t]+.*)*)/gm;

const configSchema = z.object({ backlog_directory: lenientText, statuses: z.array(status).catch([]) });
const frontMatterSchema = z.object({
  id: taskId,
  title: lenientText,
  status,
  created_date: lenientText,
  updated_date: lenientTime,
});

/**
 * Reads field by field, because Backlog.md accepts front matter that is not valid YAML, such as `assignee:
 * @u1`.
 */
function readFrontMatter(frontMatter: string): Record<string, unknown> {
  const fields = [...frontMatter.matchAll(FIELD)].map(([, name, value = '']) => {
    const isQuoted = /^\s*["'>|]/.test(value);
    return [name, (isQuoted ? tryParseYaml(value.trimStart()) : undefined) ?? value];
  });
  return Object.fromEntries(fields);
}

/**
 * Finds the unticked boxes under "Acceptance Criteria". Those under other headings may not apply to the task.
 */
function findUncheckedCriteria(text: string): number[] {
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

/**
 * `configs` holds every version of every config in the history, since a folder or a status may have been
 * renamed.
 */
export function createBacklogTracker(
  configs: readonly { readonly path: string; readonly bytes: Buffer }[],
): Tracker {
  const folders = new Set<string>();
  const doneWords = new Set(DONE_WORDS);
  for (const { path, bytes } of configs) {
    const { data } = configSchema.safeParse(tryParseYaml(decodeBytes(bytes)));
    if (data?.backlog_directory) folders.add(posix.join(posix.dirname(path), data.backlog_directory, '.'));
    // Backlog.md treats the last column of the board as done.
    const last = data?.statuses.at(-1);
    if (last && !NOT_DONE_STATUS.test(last)) doneWords.add(last);
  }

  function parse(bytes: Buffer): TaskFile {
    const text = decodeBytes(bytes);
    const frontMatter = FRONT_MATTER.exec(text)?.[1];
    if (frontMatter === undefined)
      return { tasks: [], damage: { problem: 'it has no front matter', isForeign: true } };
    if (/^<{7}/m.test(frontMatter))
      return { tasks: [], damage: { problem: 'it has an unresolved merge conflict' } };
    const fields = readFrontMatter(frontMatter);
    const { data } = frontMatterSchema.safeParse(fields);
    if (!data) {
      // With neither field, it is probably a note or a plan that is kept among the tasks.
      const isForeign = !('id' in fields || 'status' in fields) || undefined;
      return { tasks: [], damage: { problem: 'its front matter has no id or no status', isForeign } };
    }
    const { id, title = '', created_date: origin, updated_date: updatedAt } = data;
    const isDone = doneWords.has(data.status);
    const unchecked = isDone ? findUncheckedCriteria(text) : [];
    return { tasks: [{ id, title, isDone, origin, updatedAt, unchecked }] };
  }

  function getProject(path: string): string | undefined {
    if (!MAYBE_BACKLOG_TASK.test(path)) return undefined;
    const folder = [...path.matchAll(TASK_FOLDER)]
      .map(({ index }) => path.slice(0, index))
      .find((above) => USUAL_FOLDER.test(above) || folders.has(above));
    return folder && posix.dirname(folder);
  }

  return { name: 'backlog', getProject, batchSize: 256, parse };
}
