/**
 * Appends to a JSON Lines ledger with no lock, which a killed writer could leave behind.
 *
 * A line is one write in append mode, so lines never interleave on a local file system. A write can still stop
 * short. Each one therefore opens with a tab: JSON takes it for white space and never holds one inside a string,
 * so it shows a reader where a torn line ends, and tells that line from other damage.
 */
import { mkdir, open, type FileHandle } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { invalid, messageOf, RecountError } from '../model/errors.js';

const HEAD_BYTES = 4096;
const PAUSE_MILLISECONDS = 25;
const PAUSES = 4;

/** Nothing yet, or an object that is not spread over several lines. */
const LEDGER_START = /^\s*(?:$|\{(?! *\r?\n|\0))/;
const OTHER_FORMAT = /\.(?:csv|tsv|gz)$/i;

function notALedger(path: string): RecountError {
  return invalid({
    code: 'not-a-ledger',
    message: 'records can be added only to a JSON Lines file in UTF-8, and this is not one',
    remedy: 'Name a new file that ends in .jsonl. An audit or a gate can read both files together.',
    place: { path },
  });
}

function notWritten(path: string, cause: string): RecountError {
  return invalid({
    code: 'ledger-unwritable',
    message: `the record was not added (${cause})`,
    remedy: 'Check that you may write to the file and that the disk has room, then record it again.',
    place: { path },
  });
}

/** Only ASCII, so that a write cannot stop inside a character. */
function asciiJson(record: object): string {
  return JSON.stringify(record).replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

async function textAt(handle: FileHandle, position: number, length: number): Promise<string> {
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(length), 0, length, position);
  return buffer.toString('utf8', 0, bytesRead);
}

/** Another's write can be seen half done, so an open line is given a moment to end. A wrong guess costs a blank line. */
async function endsMidLine(handle: FileHandle): Promise<boolean> {
  for (let pause = 0; pause < PAUSES; pause++) {
    const { size } = await handle.stat();
    if (size === 0 || (await textAt(handle, size - 1, 1)) === '\n') return false;
    await sleep(PAUSE_MILLISECONDS);
  }
  return true;
}

async function appendTo(handle: FileHandle, path: string, record: object): Promise<void> {
  const isFile = (await handle.stat()).isFile();
  if (!isFile || !LEDGER_START.test(await textAt(handle, 0, HEAD_BYTES))) throw notALedger(path);
  const line = `${(await endsMidLine(handle)) ? '\t\n' : ''}\t${asciiJson(record)}\n`;
  const { bytesWritten } = await handle.write(line);
  // Without its line end the record is still read, so to call that a failure would get it recorded twice.
  if (bytesWritten < line.length - 1) throw notWritten(path, 'only part of it could be written');
  await handle.datasync();
}

/**
 * Adds `record` as one line, and creates the file and its folder if need be. Once this resolves, the record is on
 * disk. Read the ledger with `skipHalfWrittenLine`.
 */
export async function appendRecord(path: string, record: object): Promise<void> {
  if (OTHER_FORMAT.test(path)) throw notALedger(path);
  try {
    await mkdir(dirname(path), { recursive: true });
    const handle = await open(path, 'a+');
    await appendTo(handle, path, record).finally(() => handle.close());
  } catch (error) {
    if (error instanceof RecountError) throw error;
    throw notWritten(path, error instanceof Error && 'code' in error ? String(error.code) : messageOf(error));
  }
}
