/** The interface of a task tracker, and the helpers that trackers share for parsing their files. */
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { parseDocument } from 'yaml';
import { tryOrUndefined } from '../../../base/errors.js';
import type { Instant } from '../../../base/time.js';
import type { TrackerName } from '../../../model/tasks/task.js';
import { tryParseJson } from '../../files/json-values.js';

/** A task as it appears in one version of one file. */
export interface Task {
  readonly id: string;
  readonly title: string;
  readonly isDone: boolean;
  /** Its status, if that is a custom one whose meaning the repository does not state. */
  readonly unknownStatus?: string | undefined;
  /** The name of its list, if the file holds several. */
  readonly list?: string;
  /** A value that survives a change of title and that other tasks do not share, such as the creation time. */
  readonly origin?: string | undefined;
  /**
   * Its number or position in a list whose titles get edited in place. A task that is still done in the same slot is
   * the same task, whatever its new title.
   */
  readonly slot?: string;
  readonly updatedAt?: Instant | undefined;
  readonly closedAt?: Instant | undefined;
  /** The line numbers of its acceptance criteria that are not ticked. */
  readonly unchecked?: readonly number[];
}

export interface TaskFileDamage {
  /**
   * What is wrong, in fixed words. A parser's message varies with the version of Node, and would change the
   * report's digest.
   */
  readonly problem: string;
  readonly line?: number;
  /** Set if the file may not be damaged at all, but be another kind of file that has the same name. */
  readonly isForeign?: true | undefined;
}

/** The tasks that could be read, and the first reason why others could not. */
export interface TaskFile {
  readonly tasks: readonly Task[];
  readonly damage?: TaskFileDamage | undefined;
}

export interface Tracker {
  readonly name: TrackerName;
  /** If the path is one of this tracker's task files, returns the folder of its project. */
  readonly getProject: (path: string) => string | undefined;
  /** How many versions to hold in memory at once. */
  readonly batchSize: number;
  readonly parse: (bytes: Buffer) => TaskFile;
}

/** A folder such as `templates`, `_template`, `000-template` or `{feature}`. `003-email-templates` is a real feature. */
const TEMPLATE_FOLDER = /(^|\/)([._\d-]*((spec|feature|change)[-_])?templates?_*|[{<[][^/]*[}>\]])\//i;

export const isTemplatePath = (path: string): boolean => TEMPLATE_FOLDER.test(path);

/** Every line break in the result is a plain newline, however the file was saved. */
export function decodeBytes(bytes: Buffer): string {
  return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8').decode(bytes).replace(/\r\n?/g, '\n');
}

/** Parses YAML with every scalar as a string, or returns undefined if the text is not valid YAML. */
export function tryParseYaml(text: string): unknown {
  const document = parseDocument(text, { schema: 'failsafe' });
  return document.errors.length > 0 ? undefined : tryOrUndefined(() => document.toJS());
}

/** The tasks of a file, with undefined for each one that cannot be read. */
export type TaskEntries = (Task | undefined)[];

/**
 * Parses a task file that is JSON. `listTasks` returns undefined if the JSON has no list of tasks, and
 * `problem` says why a task in it may be unreadable.
 */
export function parseJsonTasks(
  bytes: Buffer,
  listTasks: (json: unknown) => TaskEntries | undefined,
  problem: string,
): TaskFile {
  const json = tryParseJson(decodeBytes(bytes));
  if (json === undefined) return { tasks: [], damage: { problem: 'it is not valid JSON' } };
  const entries = listTasks(json);
  if (!entries) return { tasks: [], damage: { problem: 'it has no list of tasks', isForeign: true } };
  const tasks = entries.filter((task) => task !== undefined);
  return { tasks, damage: tasks.length < entries.length ? { problem } : undefined };
}
