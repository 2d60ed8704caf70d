import * as z from 'zod';
import { FORMATS } from '../model/format.js';
import { text } from './fields.js';

export const formatOption = {
  format: z.enum(FORMATS).optional().describe('What to print; text unless given'),
};

export const outputOptions = {
  ...formatOption,
  out: text.optional().describe('A folder for report.json, report.html, report.md and a CSV per table'),
};
