import { quoted } from '../../files/cells.js';
import { inside } from '../values.js';
import type { Format } from './format.js';

/** An error that was saved in place of a page, or beside part of one. The rows around it cannot be all of them. */
export const apiError: Format = {
  mayHold: (keys) =>
    keys.has('errors') || (keys.has('message') && (keys.has('documentation_url') || keys.size === 1)),
  read({ errors, message }, reader) {
    const said =
      Array.isArray(errors) && errors.length > 0
        ? (inside(errors[0], 'message') ?? message ?? errors[0])
        : message;
    if (said === undefined) return false;
    return reader.fail(
      'export-failed',
      `the export holds an error from the API: ${quoted(said)}`,
      'Export it again.',
    );
  },
};
