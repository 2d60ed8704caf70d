import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { audit, loadConfig, writeDemo } from '../index.js';
import { text } from '../options/fields.js';
import { outputOptions } from '../options/output.js';
import { repositoryOptions } from '../options/reading.js';
import { defineCommand } from './command.js';
import { showReport } from './show.js';
import { withProgress } from './terminal.js';

export const command = defineCommand({
  options: z.strictObject({
    dir: text.optional().describe('Keep the generated files in this new or empty folder'),
    engine: repositoryOptions.engine,
    ...outputOptions,
  }),
  examples: [['demo --dir sample', 'Keep the files, to try other commands on them']],
  async run({ dir, engine, ...to }) {
    const folder = dir ?? (await mkdtemp(join(tmpdir(), 'recount-demo-')));
    try {
      const report = await withProgress(async (onProgress) => {
        const { options } = await loadConfig(await writeDemo(folder));
        return audit({ ...options, engine }, onProgress);
      });
      return await showReport(report, to);
    } finally {
      if (dir === undefined) await rm(folder, { recursive: true, force: true });
    }
  },
});
