import { auditWithRows } from '../index.js';
import { auditOptions } from '../options/audit.js';
import { outputOptions, rowsOption } from '../options/output.js';
import { defineCommand } from './command.js';
import { tuneForBacktest } from './compiler.js';
import { configOption, configured } from './configured.js';
import { showReport } from './show.js';
import { withProgress } from './terminal.js';
import { writeFolder } from './write-folder.js';

export const command = defineCommand({
  options: auditOptions.extend({ ...configOption, ...outputOptions, ...rowsOption }),
  examples: [
    ['audit', 'The repository in the current folder'],
    ['audit . --prs prs.json --cutoff "2026-07-14 18:29 JST"', 'With its pull requests, as they stood then'],
    ['audit --config recount.yml --out report', 'From a config, into a folder'],
  ],
  async run(flags, given) {
    const { options, rows, ...to } = await configured(flags, given);
    if (options.tests || options.only?.includes('tests')) tuneForBacktest();
    const audited = await withProgress((onProgress) => auditWithRows(options, onProgress));
    if (rows !== undefined) writeFolder(rows, audited.rowFiles());
    return showReport(audited.report, to, audited.mergeFiles);
  },
});
