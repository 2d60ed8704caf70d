import { repositoryOf } from '../identity.js';
import { inside } from '../values.js';
import type { Format } from './format.js';

/**
 * The events API and GH Archive. Only a `PullRequestEvent` counts: a comment or a review also embeds its pull
 * request, but would bring in those that were neither opened nor closed while the events were collected.
 */
export const githubEvent: Format = {
  mayHold: (keys) => keys.has('type') && keys.has('payload'),
  read({ type, payload, repo }, reader, envelope) {
    if (typeof type !== 'string' || !type.endsWith('Event')) return false;
    if (type !== 'PullRequestEvent') reader.skip('other events', envelope);
    else reader.read(inside(payload, 'pull_request'), { ...envelope, repository: repositoryOf(repo) });
    return true;
  },
};
