/** Input past each stated limit, at its real size, with the heap and the processor time capped. */
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { importHistory } from '../support/repository.js';
import { scratch } from '../support/scratch.js';
import { shell } from '../support/shell.js';

const MIB = 2 ** 20;

function expectRefusal(cwd, args, code) {
  const env = { NODE_OPTIONS: '--max-old-space-size=400' };
  const { status, stdout, stderr } = shell(`ulimit -t 30; recount ${args}`, { cwd, env });
  expect({ status, stdout, stderr }).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(`[${code}]`),
  });
}

test('a file of 17 GiB', () => {
  const dir = scratch({ input: '{}\n' });
  truncateSync(join(dir, 'input'), 17 * 1024 * MIB);
  expectRefusal(dir, '--prs input', 'input-too-large');
});

test.each([
  ['a JSON record of 129 MiB', '--prs', () => `{"body":"${'x'.repeat(129 * MIB)}"}\n`],
  ['a table row of 129 MiB', '--prs', () => `created_at,merged_at\n"${'x'.repeat(129 * MIB)}`],
  ['a config of 3 MiB', '--config', () => `title: ${'x'.repeat(3 * MIB)}`],
  ['a config nested a million deep', '--config', () => `claims: ${'['.repeat(1e6)}`],
  ['JSON nested a million deep', '--prs', () => '['.repeat(1e6)],
  [
    '20 GiB of line feeds in gzip',
    '--prs',
    () => {
      const member = gzipSync(Buffer.alloc(16 * MIB, '\n'));
      return Buffer.concat([gzipSync('{}'), ...Array.from({ length: 1280 }, () => member)]);
    },
  ],
])('%s', (_, flag, content) => {
  expectRefusal(scratch({ input: content() }), `${flag} input`, 'input-too-large');
});

test('a config whose aliases multiply', () => {
  const aliases = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`);
  expectRefusal(
    scratch({ input: ['a0: &a0 [x]', ...aliases].join('\n') }),
    '--config input',
    'invalid-config',
  );
});

test.each([
  ['a blob of 129 MiB', () => ({ '.mailmap': Buffer.alloc(129 * MIB) }), 'object-too-large'],
  ['folders 600 deep', () => ({ [`${'d/'.repeat(600)}a.test.js`]: '' }), 'tree-too-deep'],
])('%s', (_, files, code) => {
  expectRefusal(importHistory([{}, { files: files() }]).dir, '--tests', code);
});
