import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { BIN } from './cli.js';
import { scratch } from './scratch.js';

/** Runs a bash script that stops at its first failure, with `recount` on the path and none of the host's git settings. */
export function shell(script, { cwd, env } = {}) {
  const bin = scratch({
    gitconfig: '[user]\nname = worker\nemail = worker@example.test\n[init]\ndefaultBranch = main\n',
  });
  symlinkSync(BIN, join(bin, 'recount'));
  const apart = { GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: join(bin, 'gitconfig') };
  return spawnSync('bash', ['-eo', 'pipefail', '-c', script], {
    cwd,
    env: { ...process.env, ...apart, PATH: bin + delimiter + process.env.PATH, ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
}
