/** The list of the formats that a pull-request export can have. */
import { apiError } from './api-error.js';
import { azureDevops } from './azure-devops.js';
import { bitbucketCloud } from './bitbucket-cloud.js';
import { bitbucketServer } from './bitbucket-server.js';
import { devlakeRaw } from './devlake-raw.js';
import type { ExportFormat } from './format.js';
import { gerritQuery, gerritQueryEnd, gerritRest } from './gerrit.js';
import { gitea } from './gitea.js';
import { githubBackup } from './github-backup.js';
import { githubEvent } from './github-event.js';
import { githubIssue } from './github-issue.js';
import { githubRest } from './github-rest.js';
import { gitlab } from './gitlab.js';
import { namedList, unnamedLists } from './page.js';
import { emptyRow, plainRow, stateRow } from './plain-row.js';
import { recountRow } from './recount-row.js';

/** The formats that know more than the shared field names. They are tried in this order. */
export const PARTICULAR_FORMATS: readonly ExportFormat[] = [
  recountRow,
  apiError,
  devlakeRaw,
  githubEvent,
  githubBackup,
  namedList,
  githubIssue,
  gitea,
  githubRest,
  gitlab,
  bitbucketCloud,
  bitbucketServer,
  azureDevops,
  gerritQuery,
  gerritQueryEnd,
  gerritRest,
];

export const EXPORT_FORMATS: readonly ExportFormat[] = [
  emptyRow,
  ...PARTICULAR_FORMATS,
  plainRow,
  unnamedLists,
  stateRow,
];
