import { merge } from '../index.js';
import { mergeOptions } from '../options/merge.js';
import { outputOptions } from '../options/output.js';
import { defineCommand } from './command.js';
import { showReport } from './show.js';
import { withProgress } from './terminal.js';

export const command = defineCommand({
  options: mergeOptions.extend(outputOptions),
  examples: [
    ['merge api/report.json web/report.json', 'Two folders that audit --out wrote'],
    ['merge audits --out merged', 'Every report.json under a folder'],
    ['merge audits --expect example/api,example/web', 'Refuse if one of these has no report'],
  ],
  async run({ format, out, ...options }) {
    return showReport(await withProgress((onProgress) => merge(options, onProgress)), { format, out });
  },
});
