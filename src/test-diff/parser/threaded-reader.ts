/**
 * Runs the tree reader in a second thread, so that a backtest can parse the next changes while it compares this one.
 */
import { existsSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { readTree, type ReadTree, type TreeReply } from './tree-reader.js';

export interface ParserThread {
  readonly readTree: ReadTree;
  close(): void;
}

export function startParserThread(): ParserThread {
  // The build puts the thread's script beside the bundle. When the tests run from source, there is none.
  const script = new URL('tree-thread.js', import.meta.url);
  if (!existsSync(script)) return { readTree, close() {} };

  // An empty `execArgv` keeps the caller's own flags, such as `--eval`, away from the script.
  const worker = new Worker(script, { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 12 } });
  // Replies come in the order of the requests, so each one answers the oldest request that is pending.
  const pending: { resolve(reply: TreeReply): void; reject(error: unknown): void }[] = [];
  let failure: unknown;
  function fail(error: unknown): void {
    failure ??= error;
    for (const request of pending.splice(0)) request.reject(failure);
  }
  worker.on('message', (reply: TreeReply) => pending.shift()?.resolve(reply));
  worker.on('error', fail);
  worker.on('exit', () => fail(new Error("The parser's thread ended before it had answered.")));

  return {
    readTree: (request) =>
      new Promise((resolve, reject) => {
        if (failure) return reject(failure);
        pending.push({ resolve, reject });
        worker.postMessage(request);
      }),
    close: () => void worker.terminate(),
  };
}
