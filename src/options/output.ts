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

export const rowsOption = {
  rows: text.optional().describe('A folder for the records as cut, in JSON Lines for a database'),
};
