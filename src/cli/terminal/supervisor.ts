/**
 * Runs a command that may need much memory in a second Node process, and watches it. There are two reasons. A process
 * that runs out of memory is ended at once, so only another one can tell the user what to do. And how V8 sizes its
 * heap can be set only as Node starts.
 *
 * This file is bundled by itself, so that the watching process loads nothing else.
 */
import { describeFailure, outOfMemoryError } from './failure.js';

export const HEAP_FLAGS = [
  // This is the default of Node 20. That of Node 24 adds over 100 MB to an audit, and does not make it faster.
  '--max-semi-space-size=16',
  // V8 would let a large heap grow fourfold before it collects again, which adds 300 MB to a million commits.
  '--heap-growing-percent=20',
  // Without this, the flag above would make a usual audit collect several times over.
  '--initial-old-space-size=250',
  // V8 would compile a large function again inside each of its callers. These two limits keep that to small functions,
  // which saves over a tenth of the CPU time of a default audit, and of `--lines`.
  '--max-inlined-bytecode-size=60',
  '--max-inlined-bytecode-size-cumulative=150',
  // Optimizing the grammars' WebAssembly costs as much time as it saves, and on Node 24 up to 400 MB of a backtest.
  '--no-wasm-tier-up',
  '--no-wasm-dynamic-tiering',
];

/** The second process writes its errors to the first, and finds the real standard error under this descriptor. */
export const USER_STDERR = 3;

/** These read little, and run at every step of an agent, where starting Node twice would be felt. */
const QUICK_WORDS = new Set(['gate', 'hook', 'record', 'attest', 'start', 'finish', 'completion', 'help']);
const QUICK_FLAGS = new Set(['--help', '-h', '--version', '--get-yargs-completions']);
/** A shell gives such a path for `<(command)`. The descriptor may not reach a second process. */
const DESCRIPTOR_PATH = /\/(dev|proc\/self)\/fd\//;

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** Ctrl-C reaches both processes. Passing it on at once could interrupt the cleaning up that it began. */
const CTRL_C_DELAY_MS = 1000;
const NATIVE_MEMORY_ERROR = /out of memory|allocation failed|invalid size error|bad_alloc/i;

export const isSupervised = (): boolean => HEAP_FLAGS.every((flag) => process.execArgv.includes(flag));

export function needsSupervisor(args: readonly string[]): boolean {
  const isQuick = QUICK_WORDS.has(args[0] ?? '') || args.some((arg) => QUICK_FLAGS.has(arg));
  return !isSupervised() && !isQuick && !args.some((arg) => DESCRIPTOR_PATH.test(arg));
}

function fail(error: unknown): void {
  const { exitCode, text } = describeFailure(error);
  process.stderr.write(text);
  process.exitCode = exitCode;
}

/** Runs this command line again in a second process, and ends as that one does. */
export async function supervise(): Promise<void> {
  const { spawn } = await import('node:child_process');
  const { isatty } = await import('node:tty');
  const { availableParallelism } = await import('node:os');
  // Node starts four helper threads on any machine. On two cores they only take turns, and add 50 MB to a long backtest.
  const helperThreads = `--v8-pool-size=${Math.min(4, availableParallelism() - 1) || 1}`;
  const args = [helperThreads, ...process.execArgv, ...HEAP_FLAGS, ...process.argv.slice(1)];
  const child = spawn(process.execPath, args, { stdio: ['inherit', 'inherit', 'pipe', 2] });
  let errors = '';
  child.stderr?.setEncoding('utf8').on('data', (text) => (errors += text));

  const passOn = (signal: NodeJS.Signals): void => {
    const isCtrlC = signal === 'SIGINT' && [0, 1, 2].some(isatty);
    setTimeout(() => child.kill(signal), isCtrlC ? CTRL_C_DELAY_MS : 0).unref();
  };
  for (const signal of STOP_SIGNALS) process.on(signal, passOn);

  process.stderr.on('error', () => {});
  child.on('error', fail);
  child.on('close', (status, signal) => {
    for (const each of STOP_SIGNALS) process.off(each, passOn);
    // When the whole system is short of memory, it kills the largest process without a word.
    if (signal === 'SIGKILL')
      return fail(outOfMemoryError('was killed, most likely for using too much memory'));
    // V8 aborts, which is a signal on Unix, and the status 134 on Windows.
    if ((status === null || status === 134) && NATIVE_MEMORY_ERROR.test(errors))
      return fail(outOfMemoryError());
    process.stderr.write(errors);
    if (signal) process.kill(process.pid, signal);
    process.exitCode ??= status ?? 4;
  });
}
