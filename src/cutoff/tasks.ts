import type { Records } from '../model/snapshot.js';
import type { TaskHistory } from '../model/task.js';
import type { Boundary } from './boundary.js';
import { rewound } from './history.js';

/** Task files have no dates of their own: a change to one is admitted when the snapshot reaches its commit. */
export function cutTasks(
  tasks: TaskHistory,
  history: NonNullable<Records['history']>,
  boundary: Boundary,
): { tasks: TaskHistory } {
  const { commits } = rewound(history, boundary);
  const isReached = ({ commit }: { commit: string }): boolean => commits.has(commit);
  return { tasks: { ...tasks, events: tasks.events.filter(isReached), gaps: tasks.gaps.filter(isReached) } };
}
