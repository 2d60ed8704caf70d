import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { createTreeReader, type TreeReader, type TreeReply } from './trees.js';

/** Parses in a second thread, where there is a core for it and the build has put its script beside this one. */
export function createThreadedTreeReader(): TreeReader {
  const script = new URL('tree-thread.js', import.meta.url);
  if (availableParallelism() < 2 || !existsSync(script)) return createTreeReader();

  // The caller's own flags, such as `--eval`, are not meant for this script.
  const worker = new Worker(script, { execArgv: [] });
  const waiting: { resolve(reply: TreeReply): void; reject(error: unknown): void }[] = [];
  let failure: unknown;
  function fail(error: unknown): void {
    failure ??= error;
    for (const { reject } of waiting.splice(0)) reject(failure);
  }
  worker.on('message', (reply: TreeReply) => waiting.shift()?.resolve(reply));
  worker.on('error', fail);
  worker.on('exit', () => fail(new Error("The parser's thread has ended.")));

  return {
    read: (request) =>
      new Promise((resolve, reject) => {
        if (failure) return reject(failure);
        waiting.push({ resolve, reject });
        worker.postMessage(request);
      }),
    close: () => void worker.terminate(),
  };
}
