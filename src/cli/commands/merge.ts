/** The command line of `recount merge`. */
import { resolve } from 'node:path';
import { merge } from '../../index.js';
import { mergeOptions } from '../../options/merge.js';
import { forceOption, outputOptions, verboseOption } from '../../options/output.js';
import { defineCommand } from '../arguments/command.js';
import { showReport } from '../terminal/show.js';
import { withProgress } from '../terminal/terminal.js';

export const command = defineCommand({
  options: mergeOptions.extend({ ...outputOptions, ...verboseOption, ...forceOption }),
  positionals: '<report...>',
  examples: {
    'Merge two reports that audit --out wrote': 'merge api/report.json web/report.json',
    'Merge every report.json under a folder': 'merge audits --out merged',
    'Refuse if one of these has no report': 'merge audits --expect example/api,example/web',
  },
  async run({ format, out, force, verbose, ...options }) {
    const report = await withProgress((onProgress) => merge(options, onProgress));
    // recount never writes over an input, or into a folder that is one. Here the inputs are the files that were
    // merged, and not the folders that were searched. So `--out` may be inside such a folder, which is safe
    // because a search skips merged reports.
    const inputs = report.subject.inputs.map(({ path }) => resolve(options.root ?? '.', path));
    return showReport(report, { format, out, verbose }, { inputs, force });
  },
});
