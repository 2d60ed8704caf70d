import type { Entry } from './command.js';

/** Every command, by its usage. Commands that share a first word form a group. */
export const COMMANDS: Readonly<Record<string, Entry>> = {
  'audit [repo]': ['Measure a repository and exported records', () => import('./audit.js')],
  demo: ['Audit a generated, synthetic sample', () => import('./demo.js')],
  'completion [shell]': [
    'Print a completion script for bash, zsh or fish',
    async () => ({ command: (await import('./completion.js')).completionOf(COMMANDS) }),
  ],
};
