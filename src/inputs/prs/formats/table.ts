import { apiError } from './api-error.js';
import type { Format } from './format.js';
import { githubBackup } from './github-backup.js';
import { githubEvent } from './github-event.js';
import { githubIssue } from './github-issue.js';
import { githubRest } from './github-rest.js';
import { gitlab } from './gitlab.js';
import { namedList, unnamedLists } from './page.js';
import { plainRow } from './plain-row.js';
import { recountRow } from './recount-row.js';

/** Tried in order. */
export const FORMATS: readonly Format[] = [
  recountRow,
  apiError,
  githubEvent,
  githubBackup,
  namedList,
  githubIssue,
  githubRest,
  gitlab,
  plainRow,
  unnamedLists,
];
