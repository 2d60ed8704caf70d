import { createHash } from 'node:crypto';
import canonicalize from 'canonicalize';
import manifest from '../../package.json' with { type: 'json' };
import type { Report, Results, Subject } from './report.js';

/** SHA-256 over the RFC 8785 form. */
export function digestOf(value: unknown): string {
  return `sha256:${createHash('sha256')
    .update(canonicalize(value) ?? '')
    .digest('hex')}`;
}

/** A report with its digests. The tool's version is outside both, so that a later release gives the same ones. */
export function sealed(subject: Subject, { metrics, tables, findings }: Results): Report {
  return {
    schema: 'recount.report/1',
    tool: { name: 'recount', version: manifest.version },
    subject,
    metrics,
    tables,
    findings,
    results_digest: digestOf({ metrics, tables, findings }),
    digest: digestOf({ subject, metrics, tables, findings }),
  };
}
