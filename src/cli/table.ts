import type { Command } from './command.js';

/** What a command does, and its file, which is loaded only when it runs. */
export type Entry = readonly [summary: string, load: () => Promise<{ command: Command }>];

/** Every command, by its usage. Commands that share a first word form a group. */
export const COMMANDS: Readonly<Record<string, Entry>> = {
  'audit [repo]': ['Measure a repository and exported records', () => import('./audit.js')],
  demo: ['Audit a generated, synthetic sample', () => import('./demo.js')],
};
