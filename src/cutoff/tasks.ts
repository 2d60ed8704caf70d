import type { History } from '../model/commit.js';
import type { TaskHistory } from '../model/task.js';

/** Task files have no dates of their own: a change to one is admitted when the snapshot reaches its commit. */
export function cutTasks(tasks: TaskHistory, { commits }: History): TaskHistory {
  return {
    ...tasks,
    events: tasks.events.filter(({ commit }) => commits.has(commit)),
    gaps: tasks.gaps.filter(({ commit }) => commits.has(commit)),
  };
}
