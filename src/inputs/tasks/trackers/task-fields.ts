/** zod schemas for the fields that the tasks of all trackers have, such as an id, a title and a status. */
import * as z from 'zod';
import { parseTime } from '../../../base/parse-time.js';

/** Matches any white space but a single space, which need not be replaced. */
const SPACING = /\s{2,}|[^\S ]/g;

/** An id or a title, normalized so that rewrapping it or encoding its accents differently is not a change. */
const label = z
  .union([z.string(), z.number()])
  .transform((value) => String(value).normalize().trim().replace(SPACING, ' '));

export const taskId = label.pipe(z.string().min(1));

export const status = label.transform((value) => value.toLowerCase());

/** A flag that is written as a boolean or as text. It is read as the text `true` or `false`. */
export const passesFlag = status.or(z.boolean().transform(String)).nullish();

/**
 * Optional text that only helps to tell tasks apart. If it is invalid, it is ignored and the task is still
 * read.
 */
export const lenientText = label.optional().catch(undefined);

/**
 * An optional time, used only to order the rows of one task. A date with no time of day is too coarse, and is
 * ignored.
 */
export const lenientTime = lenientText.transform((value) => {
  const time = value?.includes(':') ? parseTime(value, { tz: 'UTC', dateOrder: undefined }) : undefined;
  return typeof time === 'number' ? time : undefined;
});

export const DONE_WORDS: ReadonlySet<string> = new Set(['done', 'complete', 'completed']);
