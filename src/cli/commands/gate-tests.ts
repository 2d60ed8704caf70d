/** The command line of `recount gate tests`. */
import { gateTests } from '../../index.js';
import { gateTestsOptions } from '../../options/gate-tests.js';
import { formatOption } from '../../options/output.js';
import { defineCommand } from '../arguments/command.js';
import { tuneForOneChange } from '../terminal/compiler.js';
import { showVerdict } from '../terminal/show.js';

export const command = defineCommand({
  options: gateTestsOptions.extend(formatOption),
  positionals: '[repo]',
  examples: {
    'Check the commits of this branch': 'gate tests',
    'Also read the reviews of its pull request': 'gate tests --base origin/main --prs pr.json',
    'Check what is not committed yet': 'gate tests --base HEAD --worktree',
    'In a commit-msg hook': 'gate tests --base HEAD --staged --message-file "$1"',
  },
  async run({ format, ...options }) {
    tuneForOneChange();
    return showVerdict(await gateTests(options), format);
  },
});
