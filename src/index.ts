/** The library. All that is exported here stays compatible in every later release. */
export { RecountError } from './model/errors.js';
export type { Config } from './inputs/config.js';
export type { AttemptRecord } from './model/attempt-record.js';
export type { Explanation } from './model/explanation.js';
export type { Format } from './model/format.js';
export type { IterationRecord } from './model/iteration-record.js';
export type { Finding, Metric, Report, Table } from './model/report.js';
export type { RunRecord } from './model/run-record.js';
export type { OnProgress } from './model/snapshot.js';
export type { Verdict } from './model/verdict.js';
export type { RecordAttemptOptions } from './options/attempt-record.js';
export type { AuditOptions } from './options/audit.js';
export type { CheckOptions } from './options/claims.js';
export type { CompareOptions } from './options/compare.js';
export type { DoneGateOptions as GateDoneOptions } from './options/done-gate.js';
export type { ExplainOptions } from './options/explain.js';
export type { GateTestsOptions } from './options/gate-tests.js';
export type { InitOptions } from './options/init.js';
export type { RecordIterationOptions } from './options/iteration-record.js';
export type { LoopGateOptions as GateLoopOptions } from './options/loop-gate.js';
export type { MergeOptions } from './options/merge.js';
export type { RedactOptions } from './options/redact.js';
export type { AttestOptions, RecordRunOptions } from './options/run-record.js';
export type { StallGateOptions as GateStallOptions } from './options/stall-gate.js';
export type { VerifyOptions } from './options/verify.js';
export type { Style } from './outputs/output.js';
export type { Result } from './render.js';

/** A function whose code is loaded at its first call, so that a gate starts without what it does not use. */
function lazy<Args extends unknown[], Value>(
  load: () => Promise<(...args: Args) => Promise<Value>>,
): (...args: Args) => Promise<Value> {
  return async (...args) => (await load())(...args);
}

/** Measures a repository and exported records. */
export const audit: typeof import('./audit.js').audit = lazy(async () => (await import('./audit.js')).audit);
/** As `audit`, with the records behind the report: for `merge`, and for a database. */
export const auditWithRows: typeof import('./reproduce/rows/audit-with-rows.js').auditWithRows = lazy(
  async () => (await import('./reproduce/rows/audit-with-rows.js')).auditWithRows,
);
/** Joins the reports of single repositories, with exact medians. */
export const merge: typeof import('./reproduce/merge/merge.js').merge = lazy(
  async () => (await import('./reproduce/merge/merge.js')).merge,
);
/** Audits, and tests each claim against what was recomputed. */
export const check: typeof import('./reproduce/claims/check.js').check = lazy(
  async () => (await import('./reproduce/claims/check.js')).check,
);
/** Recomputes a stored report from the commit and the files that it pins. */
export const verify: typeof import('./reproduce/verify/verify.js').verify = lazy(
  async () => (await import('./reproduce/verify/verify.js')).verify,
);
/** A metric's definition and, given evidence, the records that it counted and left out. */
export const explain: typeof import('./reproduce/explain.js').explain = lazy(
  async () => (await import('./reproduce/explain.js')).explain,
);
/** Two stored reports side by side, with targets for the later one. */
export const compare: typeof import('./reproduce/compare/compare.js').compare = lazy(
  async () => (await import('./reproduce/compare/compare.js')).compare,
);
/** Writes a pull-request export without its names and texts. */
export const redact: typeof import('./reproduce/redact/redact.js').redact = lazy(
  async () => (await import('./reproduce/redact/redact.js')).redact,
);
/** Writes a config with the commit and the hashes pinned. */
export const init: typeof import('./reproduce/init/init.js').init = lazy(
  async () => (await import('./reproduce/init/init.js')).init,
);
/** Whether the evidence proves that a run is done. */
export const gateDone: typeof import('./gates/done.js').gateDone = lazy(
  async () => (await import('./gates/done.js')).gateDone,
);
/** Adds one stage to a run report. The stage `acceptance` runs the command that it is given. */
export const recordRun: typeof import('./ledgers/run.js').recordRun = lazy(
  async () => (await import('./ledgers/run.js')).recordRun,
);
/** Signs a recorded stage of a run. */
export const attest: typeof import('./ledgers/attest.js').attest = lazy(
  async () => (await import('./ledgers/attest.js')).attest,
);
/** Whether an agent may be opened on a task again. */
export const gateStall: typeof import('./gates/stall.js').gateStall = lazy(
  async () => (await import('./gates/stall.js')).gateStall,
);
/** Fails a change that weakens tests, unless it has a reason and a review. */
export const gateTests: typeof import('./gates/tests.js').gateTests = lazy(
  async () => (await import('./gates/tests.js')).gateTests,
);
/** Whether a loop may run another iteration. */
export const gateLoop: typeof import('./gates/loop.js').gateLoop = lazy(
  async () => (await import('./gates/loop.js')).gateLoop,
);
/** Adds one iteration to a ledger. */
export const recordIteration: typeof import('./ledgers/iteration.js').recordIteration = lazy(
  async () => (await import('./ledgers/iteration.js')).recordIteration,
);
/** Adds one attempt to a ledger. */
export const recordAttempt: typeof import('./ledgers/attempt.js').recordAttempt = lazy(
  async () => (await import('./ledgers/attempt.js')).recordAttempt,
);
/** Reads a YAML or JSON config as options for `audit` or `check`. */
export const loadConfig: typeof import('./inputs/config.js').loadConfig = lazy(
  async () => (await import('./inputs/config.js')).loadConfig,
);
/** A result as text in one of the output formats. */
export const render: typeof import('./render.js').render = lazy(
  async () => (await import('./render.js')).render,
);
/** The files of `--out`, by name. */
export const reportFiles: typeof import('./render.js').reportFiles = lazy(
  async () => (await import('./render.js')).reportFiles,
);
/** Writes a synthetic repository and records, and resolves to the path of their config. */
export const writeDemo: typeof import('../fixtures/demo/demo.js').writeDemo = lazy(
  async () => (await import('../fixtures/demo/demo.js')).writeDemo,
);
