/** Writes to the terminal: its width and colour, printing, and the progress spinner. */
import type { OnProgress, Style } from '../../index.js';
import { isSupervised, USER_STDERR } from './supervisor.js';

const MAX_WIDTH = 100;

function wantsColour(stream: NodeJS.WriteStream): boolean {
  return stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}

/** Piped output has a fixed width and no colour, so that it is the same on every machine. */
export function getStdoutStyle(): Style {
  const { stdout } = process;
  return stdout.isTTY
    ? { color: wantsColour(stdout), width: Math.min(stdout.columns || MAX_WIDTH, MAX_WIDTH) }
    : {};
}

/**
 * Resolves once the text is written. It is not an error if the reader, such as `head`, has closed the pipe.
 */
export function print(text: string, stream: NodeJS.WriteStream = process.stdout): Promise<void> {
  return new Promise((resolve, reject) => {
    const done = (error?: NodeJS.ErrnoException | null): void =>
      error && error.code !== 'EPIPE' ? reject(error) : resolve();
    stream.once('error', done);
    stream.write(text, done);
  });
}

/** Runs `work` with a spinner that shows its progress. The spinner appears only on a terminal. */
export async function withProgress<T>(work: (onProgress?: OnProgress) => Promise<T>): Promise<T> {
  const { isatty, WriteStream } = await import('node:tty');
  const stream = isSupervised() && isatty(USER_STDERR) ? new WriteStream(USER_STDERR) : process.stderr;
  if (!wantsColour(stream)) return work();
  const { default: yoctoSpinner } = await import('yocto-spinner');
  const spinner = yoctoSpinner({ text: 'Reading', stream }).start();
  try {
    return await work((status) => {
      spinner.text = status;
    });
  } finally {
    spinner.stop();
  }
}
