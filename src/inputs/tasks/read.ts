import type { Change } from '../../git/change.js';
import { readBlobs } from '../../git/files.js';
import type { Repository } from '../../git/repository.js';
import type { History } from '../../model/commit.js';
import { readableNumber } from '../../model/readable.js';
import type { OnProgress } from '../../model/snapshot.js';
import type { TaskHistory, TrackerName } from '../../model/task.js';
import { readChanges } from './changes.js';
import type { TaskPlace } from './compare.js';
import { replay } from './replay.js';
import type { TaskFile, Tracker } from './tracker.js';
import { backlog, BACKLOG_CONFIG, MAYBE_BACKLOG_TASK } from './trackers/backlog.js';
import { beads } from './trackers/beads.js';
import { ralph } from './trackers/ralph.js';
import { taskmaster } from './trackers/taskmaster.js';
import { readVersions } from './versions.js';

async function backlogOf(
  repository: Repository,
  all: readonly Change[],
  skipMissing: boolean,
): Promise<Tracker> {
  const configs = all.filter(({ path }) => BACKLOG_CONFIG.test(path));
  const blobs = await readBlobs(
    repository,
    configs.map(({ after }) => after),
    { skipMissing },
  );
  return backlog(
    configs.flatMap(({ path, after }) => {
      const bytes = after && blobs.get(after.id);
      return bytes ? [{ path, bytes }] : [];
    }),
  );
}

/** Finds the task files of every commit in `history`, and replays them. */
export async function readTasks(
  repository: Repository,
  history: History,
  { skipMissing, onProgress }: { readonly skipMissing: boolean; readonly onProgress: OnProgress },
): Promise<TaskHistory> {
  const tell = (what: string, done: number, all: number): void =>
    onProgress(`${what}: ${readableNumber(done)} of ${readableNumber(all)}`);
  const fixed = [ralph, beads(), taskmaster];
  const changes = await readChanges(repository, history, {
    isOfInterest: (path) =>
      fixed.some(({ projectOf }) => projectOf(path) !== undefined) ||
      MAYBE_BACKLOG_TASK.test(path) ||
      BACKLOG_CONFIG.test(path),
    skipMissing,
    onBatch: (done) => tell('Looking for task files in commits', done, history.commits.size),
  });
  const all = changes.steps.flatMap(({ sides }) => sides.flat());

  const places = new Map<string, TaskPlace>();
  const versions = new Map<TrackerName, Map<string, TaskFile>>();
  for (const tracker of [...fixed, await backlogOf(repository, all, skipMissing)]) {
    const files = all.flatMap(({ path, before, after }) => {
      const project = tracker.projectOf(path);
      if (project === undefined) return [];
      places.set(path, { tracker: tracker.name, project, path });
      return [before, after].filter((file) => file !== undefined);
    });
    const onBatch = (done: number, count: number): void =>
      tell('Reading versions of task files', done, count);
    versions.set(tracker.name, await readVersions(repository, tracker, files, { skipMissing, onBatch }));
  }
  return replay(changes, {
    placeOf: (path) => places.get(path),
    version: ({ tracker }, blob) => versions.get(tracker)?.get(blob),
  });
}
