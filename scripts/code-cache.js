// Runs one gate, or one audit, and saves the code that V8 compiled for it, which is most of what a command needs to start.
// bin/recount.js loads that code. This saves 44% of the CPU time of `gate stall`, and a quarter of `gate tests`.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Script } from 'node:vm';

const COMMANDS = { gate: ['gate', 'stall', '--task', 'a'], audit: ['audit'] };
const name = process.argv.pop();
const url = new URL('../dist/cli/main.js', import.meta.url);
const script = new Script(readFileSync(url, 'utf8'), { filename: 'recount' });
const dir = mkdtempSync(join(tmpdir(), 'recount-build-'));
const ledger = join(dir, 'attempts.jsonl');
const times = { started_at: '2026-01-01T00:00:00Z', ended_at: '2026-01-01T01:00:00Z' };
writeFileSync(ledger, `${JSON.stringify({ task: 'a', ...times, progress: true, cost_usd: 1 })}\n`.repeat(2));

process.on('exit', () => {
  rmSync(dir, { recursive: true });
  writeFileSync(new URL(`${name}.cache`, url), script.createCachedData());
});
process.argv.push(...COMMANDS[name], '--attempts', ledger);
script.runInThisContext()(createRequire(url), url.href);
