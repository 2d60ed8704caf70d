/** The command line of `recount gate stall`. */
import { gateStall } from '../../index.js';
import { gateStallOptions } from '../../options/gate-stall.js';
import { formatOption } from '../../options/output.js';
import { defineCommand } from '../arguments/command.js';
import { showVerdict } from '../terminal/show.js';

export const command = defineCommand({
  options: gateStallOptions.extend(formatOption),
  positionals: '[repo]',
  examples: {
    'May an agent try this task again?': 'gate stall --task T-12 --attempts attempts.jsonl',
    'Print the decision for a script to read':
      'gate stall --task T-12 --attempts attempts.jsonl --format json',
  },
  run: async ({ format, ...options }) => showVerdict(await gateStall(options), format),
});
