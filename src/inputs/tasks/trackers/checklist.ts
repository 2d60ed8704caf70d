/**
 * Reads the Markdown checklists of spec-kit, Kiro and OpenSpec. All three keep a `tasks.md` in a folder for each
 * feature, with a box for each task.
 */
import { descending } from 'd3-array';
import type { TrackerName } from '../../../model/tasks/task.js';
import { decodeBytes, isTemplatePath, type Task, type TaskFile, type Tracker } from './tracker.js';

/** Kiro writes `[-]` and `[~]` for a task that is under way, and a star after the box of an optional one. */
const BOX = /^[ \t>]*(?:[-*+]|\d+[.)])[ \t]*\[([^\S\n]?|[-~/x✓✔✅])\](?!\()\\?\*?(.*)/gimu;
const TICK = /[x✓✔✅]/iu;
/** spec-kit numbers its tasks like `T012`, and the other two like `2.1`. */
const TASK_ID = /^\[?(T-?\d+(?:\.\d+)*[a-z]?|\d+(?:\.\d+)*[a-z]?)\]?[.:)]?(?: |$)/i;
const EXAMPLES = /^[ \t]*(`{3,}|~{3,})[^\n`]*\n[^]*?^[ \t]*\1[ \t]*$|<!--[^]*?-->/gm;
const ARCHIVE_FOLDER = /(^|\/)[._]?(archived?|archives|completed?|done)\/(\d{4}-\d\d-\d\d-)?/gi;

/** Removes emphasis, ticks and spec-kit's labels such as `[P]` and `[US1]`, which come and go as a task is worked on. */
function toPlainText(markdown: string): string {
  return markdown
    .normalize()
    .replace(/\*\*|~~|\[(?:P|US\d+)\]|[✓✔✅]/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/**
 * Numbers the boxes that have the same text, so that each is a task of its own. Ticked ones come first, so that adding
 * an open copy does not look like reopening one.
 */
function numberRepeats(tasks: readonly Task[]): Task[] {
  const counts = new Map<string, number>();
  return tasks
    .toSorted((a, b) => descending(Number(a.isDone), Number(b.isDone)))
    .map((task) => {
      const key = `${task.id}\n${task.title}`;
      const count = (counts.get(key) ?? 0) + 1;
      counts.set(key, count);
      return count === 1 ? task : { ...task, title: `${task.title} (${count})` };
    });
}

function parse(bytes: Buffer): TaskFile {
  // Pasted text often has no-break spaces.
  const markdown = decodeBytes(bytes).replace(/\p{Zs}/gu, ' ');
  if (/^<{7} /m.test(markdown))
    return { tasks: [], damage: { problem: 'it has an unresolved merge conflict' } };
  const boxes = [...markdown.replace(EXAMPLES, '').matchAll(BOX)]
    .map(([, mark = '', rest = '']) => ({ isDone: TICK.test(mark), text: toPlainText(rest) }))
    .filter(({ text }) => text !== '');
  const tasks = boxes.map(({ isDone, text }, index): Task => {
    const [prefix = '', id] = TASK_ID.exec(text) ?? [];
    return { id: id ?? text, title: text.slice(prefix.length), isDone, slot: id ?? `box ${index}` };
  });
  return { tasks: numberRepeats(tasks) };
}

/** Each feature is a project of its own, because ids start again in each. It keeps its name in an archive folder. */
function createChecklistTracker(name: TrackerName, paths: RegExp): Tracker {
  function getProject(path: string): string | undefined {
    const [, root, feature] = paths.exec(path) ?? [];
    if (feature === undefined || isTemplatePath(path)) return undefined;
    return `${root}${feature.replace(ARCHIVE_FOLDER, '$1')}`;
  }
  return { name, getProject, batchSize: 128, parse };
}

export const checklistTrackers: readonly Tracker[] = [
  createChecklistTracker('kiro', /^(|.*?\/)\.kiro\/(?:specs\/|(?=archive))(.+)\/tasks\.md$/i),
  createChecklistTracker('openspec', /^(|.*?\/)\.?openspec\/changes\/(.+)\/tasks\.md$/i),
  createChecklistTracker(
    'spec-kit',
    /^(?!(?:.*\/)?(?:\.kiro|\.?openspec\/changes)\/)(|.*?\/)specs\/(.+)\/tasks\.md$/i,
  ),
];
