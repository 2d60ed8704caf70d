/** Reads BMAD's `sprint-status.yaml`, which gives the status of each story under `development_status`. */
import { posix } from 'node:path';
import * as z from 'zod';
import { DONE_WORDS, status } from './task-fields.js';
import {
  decodeBytes,
  isTemplatePath,
  tryParseYaml,
  type TaskEntries,
  type TaskFile,
  type Tracker,
} from './tracker.js';

const STATUS_FILE = /(^|\/)sprint-status\.ya?ml$/i;
const STATUS_SECTION = /^["']?development_status["']?:.*(?:\n(?![\w"']).*)*/m;
/**
 * One key with its value. Each is parsed on its own, because agents edit the file as text, and often leave it invalid
 * as a whole: a line is indented by one space too many, or a key is repeated.
 */
const ENTRY = /^( +)[^\s#].*(?:\n\1 {2,}\S.*)*/gm;
/** An epic only sums up its stories, and a retrospective is a meeting. */
const NOT_A_STORY = /^epic[-_ ](?!.*\bstory\b)|retrospective$/i;
/** A story's key is its epic's number, its own number and its title: `1-2-log-in`. */
const STORY_KEY = /^(\d+[-.]\d+[a-z]?)-(.+)/i;

const storyStatus = status.or(z.object({ status }).transform((story) => story.status));
const entrySchema = z.record(z.string(), storyStatus);

/** Returns the story of one entry, nothing for an epic, or undefined if the entry cannot be read. */
function parseEntry(entry: string): TaskEntries {
  const { data } = entrySchema.safeParse(tryParseYaml(entry));
  if (NOT_A_STORY.test(entry.replace(/^\W+|["']?:[^]*/g, ''))) return [];
  if (!data) return [undefined];
  return Object.entries(data).map(([id, word]) => {
    const [, slot = id, title = id] = STORY_KEY.exec(id) ?? [];
    return { id, title, slot, isDone: DONE_WORDS.has(word) };
  });
}

function parse(bytes: Buffer): TaskFile {
  const text = decodeBytes(bytes);
  if (/^<{7} /m.test(text)) return { tasks: [], damage: { problem: 'it has an unresolved merge conflict' } };
  const section = STATUS_SECTION.exec(text)?.[0];
  if (section === undefined)
    return { tasks: [], damage: { problem: 'it has no development_status', isForeign: true } };
  const entries = [...section.matchAll(ENTRY)].flatMap(([entry]) => parseEntry(entry));
  const tasks = entries.filter((task) => task !== undefined);
  return { tasks, damage: tasks.length < entries.length ? { problem: 'a story has no status' } : undefined };
}

export const bmad: Tracker = {
  name: 'bmad',
  getProject: (path) => (STATUS_FILE.test(path) && !isTemplatePath(path) ? posix.dirname(path) : undefined),
  batchSize: 128,
  parse,
};
