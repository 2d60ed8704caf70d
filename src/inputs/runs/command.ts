/** The host, for recording: its clock, and the command that the caller of `record acceptance` typed. */
import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import type { Instant } from '../../model/time.js';

export const now = (): Instant => Date.now();

const quoted = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** One word is a line for the shell, as it stands. Several are spelt so that a shell would split them the same way. */
export function commandLineOf(words: readonly string[]): string {
  return words.length === 1 ? words.join('') : words.map(quoted).join(' ');
}

const STOPS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Resolves to the exit code as a shell gives it: 128 more than a signal, 127 for no such program, 126 for no right to run it. */
export function runCommand([program = '', ...args]: readonly string[], cwd: string): Promise<number> {
  const child = spawn(program, args, { cwd, stdio: 'inherit', shell: args.length === 0 });
  // A run that is stopped is recorded as stopped, and its command does not outlive it.
  const passOn = (signal: NodeJS.Signals): void => void child.kill(signal);
  for (const signal of STOPS) process.on(signal, passOn);
  return new Promise<number>((resolve) => {
    child.on('error', (error: NodeJS.ErrnoException) => resolve(error.code === 'ENOENT' ? 127 : 126));
    child.on('exit', (code, signal) => resolve(code ?? 128 + (signal ? constants.signals[signal] : 0)));
  }).finally(() => STOPS.forEach((signal) => process.off(signal, passOn)));
}
