import { hash } from 'node:crypto';
import { STAGES, type Contract } from '../../model/contract.js';
import { invalid, type Place, type RecountError } from '../../model/errors.js';
import { contractSchema, RUN_FORMAT } from '../../model/run-record.js';
import { didYouMean } from '../../model/suggest.js';
import { bareName, isFields, type FieldNames, type Fields } from '../files/field-names.js';
import { recordError } from '../files/fields.js';
import type { InputFile } from '../files/inputs.js';
import { parseWhole } from '../files/json-records.js';
import { fromCell, listFromCell, nested } from './cells.js';

const KEYS = Object.keys(contractSchema.shape);
const FIELDS: FieldNames = Object.fromEntries(
  [...KEYS, 'production_readback.predicate'].map((key) => [key, []]),
);

/** A misspelling of one of these would otherwise switch a check off in silence. */
const RESTRICTIONS = ['deny_scope', 'require_signed', 'timeout_seconds'];

function badContract(message: string, remedy: string, place: Place): RecountError {
  return invalid({ code: 'invalid-contract', message, remedy, place });
}

/** Any version 1 is read. A spreadsheet saves `1.0` as `1`. */
export function checkVersion(version: unknown, place: Place): void {
  const text = typeof version === 'string' ? version.trim() : JSON.stringify(version ?? 1);
  if (/^1(?:[.,]\d+)*$/.test(text)) return;
  throw invalid({
    code: 'unsupported-version',
    message: `schema_version is ${text.slice(0, 40)}, and this release reads ${RUN_FORMAT}`,
    remedy: 'Upgrade recount, or correct the version.',
    place,
  });
}

function valueOf(key: string, value: unknown): unknown {
  if (key.endsWith('_scope') || key === 'acceptance') return listFromCell(value);
  if (key === 'run_id' && typeof value === 'number') return String(value);
  if (key === 'require_signed' && typeof value === 'string') {
    return /^(?:true|false)$/i.test(value) ? /^t/i.test(value) : listFromCell(value);
  }
  return key === 'timeout_seconds' || key === 'production_readback' ? fromCell(value) : value;
}

function checkSpelling(fields: Fields, place: Place): void {
  for (const key of Object.keys(fields).filter((name) => !KEYS.includes(name))) {
    const meant = RESTRICTIONS.find((known) => didYouMean(bareName(key), [bareName(known)]) !== '');
    if (meant === undefined || meant in fields) continue;
    throw badContract(`a contract has no field ${JSON.stringify(key)}`, `Did you mean ${meant}?`, place);
  }
}

function parseContract(value: unknown, place: Place, hashes: readonly string[]): Contract {
  if (!isFields(value)) throw badContract('this is not a contract', 'A contract is one JSON object.', place);
  const fields = nested(value, valueOf);
  checkVersion(fields['schema_version'], place);
  checkSpelling(fields, place);
  const parsed = contractSchema.safeParse({ ...fields, schema_version: RUN_FORMAT });
  if (!parsed.success) {
    const { message } = recordError(parsed.error, fields, place);
    throw badContract(
      `in the contract, ${message}`,
      'See schemas/contract.schema.json for its fields.',
      place,
    );
  }
  const { acceptance = [], require_signed: signed = false, ...given } = parsed.data;
  return {
    runId: given.run_id,
    baseSha: given.base_sha.toLowerCase(),
    writeScope: given.write_scope,
    denyScope: given.deny_scope ?? [],
    acceptance: acceptance.map(({ name, command }) => ({ name, command })),
    timeoutSeconds: given.timeout_seconds ?? null,
    predicate: given.production_readback?.predicate ?? null,
    landing: given.landing ?? 'exact',
    requireSigned: STAGES.filter((stage) => (typeof signed === 'boolean' ? signed : signed.includes(stage))),
    worker: given.worker ?? null,
    repository: given.repository ?? null,
    hashes,
  };
}

export async function readContract(file: InputFile): Promise<Contract> {
  const records: unknown[] = [];
  await file.records((record) => void records.push(record), { fields: FIELDS });
  const place = { path: file.path };
  if (records.length === 1) return parseContract(records[0], place, [file.sha256()]);
  throw badContract(`the file holds ${records.length} records`, 'A contract is one JSON object.', place);
}

/** A contract from the bytes of its JSON file, as git or a ledger holds them. */
export function contractFromBytes(bytes: Uint8Array, place: Place): Contract {
  const value = parseWhole(new TextDecoder().decode(bytes), place.path, place.line ?? 1);
  return parseContract(value, place, [hash('sha256', bytes)]);
}

/** An object has no bytes of its own, so it answers to the hash of each usual way to save it. */
export function contractFromObject(value: unknown, place: Place): Contract {
  const layouts = [0, 2, 4].map((indent) => JSON.stringify(value, null, indent));
  const hashes = layouts.flatMap((text) => [hash('sha256', `${text}\n`), hash('sha256', text)]);
  return parseContract(value, place, hashes);
}
