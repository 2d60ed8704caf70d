import { commaList, text } from './fields.js';

export const controlsOptions = {
  settings_observed_at: text.optional().describe('When the settings were saved, for files that do not say'),
  settings_branch: text
    .optional()
    .describe('The branch whose settings are judged (default: the one they name, or the default branch)'),
  gate_files: commaList
    .optional()
    .describe('More files that should have a code owner, as CODEOWNERS patterns'),
};
