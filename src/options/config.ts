import * as z from 'zod';
import { auditOptions } from './audit.js';
import { claimsOption } from './claims.js';
import { text } from './fields.js';
import { outputOptions, rowsOption } from './output.js';

export const configFile = auditOptions.extend({
  $schema: text.optional(),
  schema: z.literal('recount.config/1').optional().describe('The version of this format'),
  ...outputOptions,
  ...rowsOption,
  ...claimsOption,
});
