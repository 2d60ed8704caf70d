/**
 * The script of the parser's thread, which `threaded-reader.ts` starts. It is built as a separate file beside each
 * bundle.
 */
import { parentPort } from 'node:worker_threads';
import { readTree, type TreeRequest } from './tree-reader.js';

let lastReply = Promise.resolve();

// Requests are answered in their order. A failure ends the thread, and reaches the main thread as an `error` event.
parentPort?.on('message', (request: TreeRequest) => {
  lastReply = lastReply.then(async () => parentPort?.postMessage(await readTree(request)));
});
