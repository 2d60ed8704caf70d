import { isFields } from '../../files/field-names.js';
import { inside } from '../values.js';
import type { Format } from './format.js';

/** GitHub's REST pulls, listed or fetched singly. Gitea and Forgejo write the same. */
export const githubRest: Format = {
  mayHold: (keys) => keys.has('head') || keys.has('base'),
  read(record, reader, envelope) {
    const { head, base } = record;
    const row = reader.rawRow(record);
    if (row.created_at === undefined || !(isFields(head) || isFields(base))) return false;
    const nested = {
      repository: inside(base, 'repo') ?? row.repository,
      base_branch: inside(base, 'ref') ?? row.base_branch,
      head_branch: inside(head, 'ref') ?? row.head_branch,
      head_commit: inside(head, 'sha') ?? row.head_commit,
    };
    reader.add({ ...row, ...nested }, envelope);
    return true;
  },
};
