import { join } from 'node:path';
import { audit } from '../../src/index.js';
import { scratch } from './scratch.js';

/** 2026-03-01T00:00:00Z, which small examples count their seconds from. */
export const T0 = Date.UTC(2026, 2, 1);

export const at = (seconds) => (seconds === null ? null : new Date(T0 + seconds * 1000).toISOString());

/** A row of `gh pr list --json`, with times in seconds from T0. A merge also closes. */
export function ghRow(number, { created = 0, merged = null, closed = merged, author = 'u1', ...rest } = {}) {
  return {
    number,
    author: author === null ? null : { login: author },
    state: merged !== null ? 'MERGED' : closed !== null ? 'CLOSED' : 'OPEN',
    createdAt: at(created),
    mergedAt: at(merged),
    closedAt: at(closed),
    ...rest,
  };
}

/** Audits evidence given as content by option name, such as `{ prs: rows }`. */
export function auditOf(evidence, options = {}) {
  const root = scratch(evidence);
  const paths = Object.keys(evidence).map((kind) => [kind, join(root, kind)]);
  return audit({ root, ...Object.fromEntries(paths), ...options });
}

/** A report's metric values by id. */
export function valuesOf({ metrics }) {
  return Object.fromEntries(Object.entries(metrics).map(([id, { value }]) => [id, value]));
}

/** What the cutoff, and the order of rows, must not change. */
export function resultsOf({ metrics, tables, findings, results_digest }) {
  return { metrics, tables, findings, results_digest };
}
