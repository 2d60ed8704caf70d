import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');
export const BIN = join(ROOT, 'bin/recount.js');

/** Runs the built CLI. `json` is the parsed stdout. */
export function recount(args, { cwd, env, input } = {}) {
  const options = { cwd, input, env: { ...process.env, ...env }, encoding: 'utf8', maxBuffer: 2 ** 30 };
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], options);
  return {
    status,
    stdout,
    stderr,
    get json() {
      return JSON.parse(stdout);
    },
  };
}
