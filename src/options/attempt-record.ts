/** The options of `recount record attempt`. */
import * as z from 'zod';
import { COMMIT_ID, ROLES } from '../model/attempts/attempt.js';
import { amount, text, trimmedText, wholeNumber } from './fields.js';
import { forceOption } from './output.js';
import { readingOptions } from './reading.js';

export const commitId = text.regex(COMMIT_ID, 'expected a commit id, as `git rev-parse HEAD` prints');

export const yesOrNo = z.union([z.boolean(), z.stringbool()], { error: 'expected yes or no' });

export const recordAttemptOptions = z.strictObject({
  attempts: text.describe('The ledger to add to, in JSON Lines; it is created if it does not exist'),
  task: trimmedText.describe('The task that the agent worked on'),
  attempt_id: text
    .optional()
    .describe('To record an attempt at its start and again at its end, give the same id, task and start'),
  started_at: text.describe('When the attempt started'),
  ended_at: text.optional().describe('When it ended'),
  role: z.enum(ROLES).optional().describe('Who made the attempt; human is a takeover (default: worker)'),
  progress: yesOrNo.optional().describe('Whether it made progress: yes or no'),
  artifacts: wholeNumber.optional().describe("The task's running total of artifacts"),
  base_sha: commitId.optional().describe('HEAD when the attempt started'),
  result_sha: commitId.optional().describe('HEAD when it ended'),
  failure: z.string().trim().optional().describe('A signature of the failure, to spot repeats; may be empty'),
  cost_usd: amount.optional().describe('What the attempt cost, in US dollars'),
  tz: readingOptions.tz.describe('IANA zone for times without a zone'),
  ...forceOption,
});

export type RecordAttemptOptions = z.input<typeof recordAttemptOptions>;
