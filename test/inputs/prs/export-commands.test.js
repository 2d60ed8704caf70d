/** The docs show the same export commands as the messages do. */
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import * as commands from '../../../src/model/prs/export-commands.js';

it('the README prints the export command as it is', () => {
  expect(readFileSync(new URL('../../../README.md', import.meta.url), 'utf8')).toContain(
    commands.GH_LIST_COMMAND,
  );
});

it.each(Object.entries(commands))('docs/pull-requests.md prints %s as it is', (_, command) => {
  expect(readFileSync(new URL('../../../docs/pull-requests.md', import.meta.url), 'utf8')).toContain(command);
});
