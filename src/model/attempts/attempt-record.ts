/** The stored format of an attempt, from which its JSON Schema is generated. */
import * as z from 'zod';
import { ATTEMPT_FORMAT, COMMIT_ID, ROLES } from './attempt.js';

/** One line of a ledger of attempts, as recount writes it. The reader also accepts other spellings. */
export const attemptSchema = z
  .looseObject({
    schema: z.literal(ATTEMPT_FORMAT).optional(),
    task: z.string().min(1).describe('The task that the agent worked on'),
    attempt_id: z
      .string()
      .min(1)
      .optional()
      .describe('Lines with the same id, task and start are one attempt, and the one that ended last counts'),
    started_at: z.iso.datetime({ offset: true }),
    ended_at: z.iso.datetime({ offset: true }).optional(),
    role: z.enum(ROLES).optional().describe('Who made the attempt; human is a takeover (default: worker)'),
    progress: z.boolean().optional().describe('Whether it made progress, as declared'),
    artifacts: z.int().min(0).optional().describe("The task's running total of artifacts"),
    base_sha: z.string().regex(COMMIT_ID).optional().describe('HEAD when the attempt started'),
    result_sha: z.string().regex(COMMIT_ID).optional().describe('HEAD when it ended'),
    failure: z.string().min(1).optional().describe('A signature that is the same for the same failure'),
    cost_usd: z.number().min(0).optional(),
  })
  .meta({ title: 'recount attempt', description: 'One start of an agent on a task' });

export type AttemptRecord = z.output<typeof attemptSchema>;
