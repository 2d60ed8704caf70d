import { sealed } from '../model/digest.js';
import type { Report } from '../model/report.js';

/** The digests that do not match what a report holds. They have no key, so a careful editor can mend them. */
export function brokenDigests(report: Report): ('results_digest' | 'digest')[] {
  const resealed = sealed(report.subject, report);
  return (['results_digest', 'digest'] as const).filter((field) => resealed[field] !== report[field]);
}
