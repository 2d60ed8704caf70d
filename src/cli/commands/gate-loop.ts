/** The command line of `recount gate loop`. */
import { gateLoop } from '../../index.js';
import { gateLoopOptions } from '../../options/gate-loop.js';
import { formatOption } from '../../options/output.js';
import { defineCommand } from '../arguments/command.js';
import { showVerdict } from '../terminal/show.js';

export const command = defineCommand({
  options: gateLoopOptions.extend(formatOption),
  positionals: '[repo]',
  examples: {
    'May the loop go on?':
      'gate loop --pattern test-and-fix --iterations iterations.jsonl --max-iterations 20',
    'Print the decision for a script to read':
      'gate loop --iterations results.tsv --direction lower --patience 50 --format json',
  },
  run: async ({ format, ...options }) => showVerdict(await gateLoop(options), format),
});
