/** The library. All that is exported here stays compatible in every later release. */
export { writeDemo } from '../fixtures/demo/demo.js';
export { audit } from './audit.js';
export { loadConfig, type Config } from './inputs/config.js';
export { RecountError } from './model/errors.js';
export type { Format } from './model/format.js';
export type { Finding, Metric, Report, Table } from './model/report.js';
export type { OnProgress } from './model/snapshot.js';
export type { Verdict } from './model/verdict.js';
export type { AuditOptions } from './options/audit.js';
export type { Style } from './outputs/output.js';
export { render, reportFiles, type Result } from './render.js';
export type { Explanation } from './model/explanation.js';
export type { CheckOptions } from './options/claims.js';
export type { ExplainOptions } from './options/explain.js';
export type { VerifyOptions } from './options/verify.js';
export { check } from './reproduce/claims/check.js';
export { explain } from './reproduce/explain.js';
export { verify } from './reproduce/verify/verify.js';
