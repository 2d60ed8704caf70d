import type { Format } from './format.js';

/** `gh pr list --json`, a GraphQL node, a table's row, or anyone's flat JSON: the shared names are enough. */
export const plainRow: Format = {
  mayHold: () => true,
  read(record, reader, envelope) {
    const row = reader.rawRow(record);
    if (row.created_at === undefined) return false;
    reader.add(row, envelope);
    return true;
  },
};
