/** The command line of `recount gate done`. */
import { gateDone } from '../../index.js';
import { gateDoneOptions } from '../../options/gate-done.js';
import { formatOption } from '../../options/output.js';
import { defineCommand } from '../arguments/command.js';
import { showVerdict } from '../terminal/show.js';

export const command = defineCommand({
  options: gateDoneOptions.extend(formatOption),
  positionals: '[repo]',
  examples: {
    'Has the current run landed?': 'gate done --target main --require LANDED',
    'Is it live?': 'gate done --contract contract.json --report runs.jsonl --target origin/main',
    'May it land?': 'gate done --contract contract.json --report runs.jsonl --require LANDING_READY',
    'Read the contract from a branch that the worker cannot edit':
      'gate done --contract-from origin/contracts --contract run-7.json --report runs.jsonl',
  },
  run: async ({ format, ...options }) => showVerdict(await gateDone(options), format),
});
