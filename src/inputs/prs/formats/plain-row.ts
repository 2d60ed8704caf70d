/**
 * Reads a row that needs nothing but the shared field names: `gh pr list --json`, a GraphQL node, a table or
 * any flat JSON.
 */
import { isEmptyRow } from '../../files/cell-values.js';
import { getMergeTimeCell } from '../rows/outcome.js';
import type { ExportFormat } from './format.js';

/** Only a record with the fields of a pull request is an empty row. `{"data": null}` is a request that failed. */
export const emptyRow: ExportFormat = {
  matchesKeys: () => true,
  read(record, reader, context) {
    if (!isEmptyRow(record)) return false;
    const { created_at, state, merged } = reader.toRawRow(record);
    if ([created_at, state, merged].every((value) => value === undefined)) return false;
    reader.skip('empty entries', context);
    return true;
  },
};

export const plainRow: ExportFormat = {
  matchesKeys: () => true,
  read(record, reader, context) {
    const row = reader.toRawRow(record);
    if (row.created_at === undefined) return false;
    reader.add(row, context);
    return true;
  },
};

/** A row with a state and no times at all, as in the tables that papers publish. */
export const stateRow: ExportFormat = {
  matchesKeys: () => true,
  read(record, reader, context) {
    const row = reader.toRawRow(record);
    if ((row.state === undefined && row.merged === undefined) || getMergeTimeCell(row) !== undefined)
      return false;
    reader.add(row, context);
    return true;
  },
};
