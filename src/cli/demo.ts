import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onExit } from 'signal-exit';
import * as z from 'zod';
import { audit, loadConfig, writeDemo } from '../index.js';
import { text } from '../options/fields.js';
import { outputOptions } from '../options/output.js';
import { repositoryOptions } from '../options/reading.js';
import { defineCommand } from './command.js';
import { showReport } from './show.js';
import { withProgress } from './terminal.js';

function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'recount-demo-'));
  onExit(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

export const command = defineCommand({
  options: z.strictObject({
    dir: text.optional().describe('Keep the generated files in this new or empty folder'),
    engine: repositoryOptions.engine,
    ...outputOptions,
  }),
  examples: [['demo --dir sample', 'Keep the files, to try other commands on them']],
  async run({ dir, engine, ...to }) {
    const report = await withProgress(async (onProgress) => {
      const { options } = await loadConfig(await writeDemo(dir ?? temporaryFolder()));
      return audit({ ...options, engine }, onProgress);
    });
    return showReport(report, to);
  },
});
