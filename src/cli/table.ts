/** Every command of the CLI, in the order in which `--help` lists them. */
import type { CommandTable } from './arguments/command.js';

const GATES: CommandTable = {
  done: ['Say whether the evidence proves that a run is done', () => import('./commands/gate-done.js')],
  tests: ['Fail if tests are weakened without justification', () => import('./commands/gate-tests.js')],
  stall: ['Say whether an agent may try a task again', () => import('./commands/gate-stall.js')],
  loop: ['Say whether a loop should go on or stop', () => import('./commands/gate-loop.js')],
};

const HOOKS: CommandTable = {
  'claude-code': ['Run the gates as Claude Code hooks', () => import('./commands/hook-claude-code.js')],
};

export const COMMANDS: CommandTable = {
  baseline: [
    'Measure the last 13 weeks of a clone, and say what to do next',
    () => import('./commands/baseline.js'),
  ],
  audit: ['Measure a repository and exported records', () => import('./commands/audit.js')],
  demo: ['Generate a synthetic sample, and audit it', () => import('./commands/demo.js')],
  check: ['Audit, and test the claims in a config', () => import('./commands/check.js')],
  verify: ['Recompute a report from the commit and files that it pins', () => import('./commands/verify.js')],
  explain: ["Show a metric's method, and the records behind it", () => import('./commands/explain.js')],
  compare: ['Compare two reports, and test targets', () => import('./commands/compare.js')],
  redact: ['Copy a pull-request export without its names and texts', () => import('./commands/redact.js')],
  merge: ['Combine the reports of many repositories into one', () => import('./commands/merge.js')],
  init: ['Write a pinned config or, with --gates, set up the gates', () => import('./commands/init.js')],
  gate: ['Run one of the gates: done, tests, stall or loop', async () => ({ subcommands: GATES })],
  start: ['Write the contract of a new run, and start its report', () => import('./commands/start.js')],
  finish: [
    "Record a run's result, run its acceptance, and say whether it may land",
    () => import('./commands/finish.js'),
  ],
  record: [
    'Add an attempt, an iteration or a stage of a run to a ledger',
    () => import('./commands/record.js'),
  ],
  attest: ['Sign a recorded stage of a run', () => import('./commands/attest.js')],
  hook: ["Run the gates as an agent's hooks: claude-code", async () => ({ subcommands: HOOKS })],
  completion: ['Print a completion script for bash, zsh or fish', () => import('./commands/completion.js')],
};
