import { render, reportFiles, type Format, type Report, type Result, type Verdict } from '../index.js';
import { print, stdoutStyle } from './terminal.js';
import { writeFolder } from './write-folder.js';

export interface Destination {
  readonly format?: Format | undefined;
  readonly out?: string | undefined;
  readonly rows?: string | undefined;
}

export async function show(result: Result, format: Format = 'text'): Promise<void> {
  await print(await render(result, format, stdoutStyle()));
}

/** Prints a verdict, and resolves to its exit code. The format never changes it. */
export async function showVerdict(verdict: Verdict, format?: Format): Promise<number> {
  await show(verdict, format);
  return verdict.outcome === 'pass' ? 0 : 1;
}

export async function showReport(
  report: Report,
  { format, out }: Destination,
  filesBeside?: () => Map<string, string>,
): Promise<number> {
  if (out !== undefined)
    writeFolder(out, new Map([...(filesBeside?.() ?? []), ...(await reportFiles(report))]));
  await show(report, format);
  return 0;
}
