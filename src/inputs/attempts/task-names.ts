import type { StallSettings } from '../../options/stall.js';

/** Work on these says nothing about which task it was. */
const TRUNKS = new Set(['main', 'master', 'trunk', 'develop', 'HEAD']);

/** All that may be taken from a prompt: one short word, which cannot be a sentence or a path. */
const LIKE_AN_ID = /^[\p{L}\p{N}#][\p{L}\p{N}#._:-]{0,47}$/u;
const PROMPT_CHARACTERS = 20_000;

export interface TaskNaming {
  readonly fallback: string | null;
  /** The pattern's part of a task that a record states, or else all of it. */
  fromRecord(task: string): string;
  fromBranch(branch: string): string | undefined;
  /** From a prompt or a file's name, which only a pattern can pick from. */
  fromText(text: string): string | undefined;
}

export function taskNaming({
  task_pattern,
  default_task,
}: Pick<StallSettings, 'task_pattern' | 'default_task'>): TaskNaming {
  const pattern = task_pattern === undefined ? undefined : new RegExp(task_pattern);
  const find = (text: string): string | undefined => {
    const [whole, ...groups] = pattern?.exec(text) ?? [];
    return (groups.find(Boolean) ?? whole)?.trim() || undefined;
  };
  const fromRecord = (task: string): string => (find(task) ?? task).trim().normalize().toWellFormed();
  return {
    fallback: default_task === undefined ? null : fromRecord(default_task),
    fromRecord,
    fromBranch(branch) {
      const task = pattern ? find(branch) : branch;
      return task === undefined || TRUNKS.has(task) ? undefined : task.normalize().toWellFormed();
    },
    fromText(text) {
      const task = find(text.slice(0, PROMPT_CHARACTERS))?.normalize();
      return task !== undefined && LIKE_AN_ID.test(task) ? task : undefined;
    },
  };
}
