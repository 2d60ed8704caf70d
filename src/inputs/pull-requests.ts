import type { ExportedPullRequest } from '../model/pull-request.js';
import { didYouMean } from '../model/suggest.js';
import { accountNamed } from './prs/account.js';
import { readPullRequests } from './prs/read.js';
import type { Sources } from './sources.js';

/** A test for one account's pull requests, whichever way its login is spelt. */
function isOpenedBy(login: string): (pr: ExportedPullRequest) => boolean {
  const wanted = accountNamed(login)?.login.toLowerCase();
  return ({ author }) => author?.login.toLowerCase() === wanted;
}

/** The pull requests of `--prs`, narrowed by `--pr-author`. */
export async function readPullRequestEvidence({
  settings,
  inputs,
  onProgress,
}: Sources): Promise<ExportedPullRequest[] | undefined> {
  if (settings.prs === undefined) return undefined;
  onProgress('Reading pull requests');
  const all = await readPullRequests(inputs, settings.prs);
  if (settings.pr_author === undefined) return all;
  const theirs = all.filter(isOpenedBy(settings.pr_author));
  if (theirs.length === 0) {
    const logins = [...new Set(all.flatMap(({ author }) => author?.login ?? []))].sort();
    const message = `No pull request in the export is by ${settings.pr_author}. ${didYouMean(settings.pr_author, logins)}`;
    inputs.remark({ code: 'no-such-author', level: 'warning', message: message.trim() });
  }
  return theirs;
}
