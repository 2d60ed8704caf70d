import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import * as commands from '../../../src/inputs/prs/export-commands.js';

it.each(Object.entries(commands))('docs/inputs.md prints %s as it is', (_, command) => {
  expect(readFileSync(new URL('../../../docs/inputs.md', import.meta.url), 'utf8')).toContain(command);
});
