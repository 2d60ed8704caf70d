import { isDeepStrictEqual } from 'node:util';
import { audit, readEvidence, reportOn, settingsOf } from '../../audit.js';
import { MAKE_A_KEY, redactionKey } from '../../inputs/redaction-key.js';
import { invalid } from '../../model/errors.js';
import { sortedBy } from '../../model/order.js';
import { counted } from '../../model/readable.js';
import type { Report } from '../../model/report.js';
import type { OnProgress } from '../../model/snapshot.js';
import type { Verdict, VerdictFinding } from '../../model/verdict.js';
import { parseOptions } from '../../options/parse.js';
import {
  redactOptions,
  sharedWithAudit,
  type RedactOptions,
  type RedactSettings,
} from '../../options/redact.js';
import { warningsIn } from '../pinned.js';
import { writeAside } from '../write-aside.js';
import { checkDestination, fileText } from './file.js';
import { loginsNamed, namesAskedFor, namingsIn, type Naming } from './names.js';
import { pseudonymsFor } from './pseudonyms.js';
import { redactor } from './rows.js';

const DECLARATIONS = ['shared_accounts', 'human_accounts', 'bot_accounts'] as const;

/** A shorter key can be found by trying each against a login that is known to be there. */
const SAFE_KEY_BYTES = 16;

const STILL_REVEALED = [
  'Times are exact. They show working hours, time zones and absences, and can be matched to anything public.',
  'Commit ids and pull-request numbers stay. Whoever has the repository, or can search a forge for one id, can put names back.',
  "The catalogue's bot and agent accounts, and the marks of agents, stay: they show which tools were used.",
];

function checkSameFigures(before: Report, after: Report): void {
  const changed = Object.keys({ ...before.metrics, ...after.metrics }).filter(
    (id) => !isDeepStrictEqual(before.metrics[id], after.metrics[id]),
  );
  if (changed.length === 0) return;
  throw invalid({
    code: 'figures-would-change',
    message: `the redacted rows give another ${changed.join(', ')}, so nothing was written`,
    remedy:
      'If the exports have different fields, redact each to a file of its own. Otherwise this is a bug in recount.',
  });
}

function warningsOn(
  settings: RedactSettings,
  key: Buffer,
  all: readonly Naming[],
  before: Report,
): VerdictFinding[] {
  const warning = (code: string, message: string): VerdictFinding => ({ code, level: 'warning', message });
  const oneOff = `The key was made for this run and is not kept, so another run gives other pseudonyms. For stable ones, give --key-file. ${MAKE_A_KEY}`;
  const short = `A key of ${counted(key.length, 'byte')} can be guessed, and each name with it. ${MAKE_A_KEY}`;
  return [
    ...(settings.key_file === undefined ? [warning('one-off-key', oneOff)] : []),
    ...(key.length < SAFE_KEY_BYTES ? [warning('short-key', short)] : []),
    ...(settings.keep ?? [])
      .filter((login) => loginsNamed(login, all).length === 0)
      .map((login) => warning('unknown-name', `--keep names ${login}, which is no login in the export.`)),
    ...warningsIn(before).map((text) =>
      warning('export-warning', `${text} Pass this on: the redacted file may not draw the same warning.`),
    ),
  ];
}

/** Writes a pull-request export without its names and texts, after checking that it gives the same metrics. */
export async function redact(options: RedactOptions, onProgress?: OnProgress): Promise<Verdict> {
  const given = parseOptions(redactOptions, options);
  const { prs: exports, out, key_file, pseudonym = [] } = given;
  await checkDestination(out, [...exports.map(({ path }) => path), ...(key_file ? [key_file] : [])]);
  const key = await redactionKey(key_file);
  const shared = sharedWithAudit.parse(given);
  const settings = settingsOf({ ...shared, prs: exports });
  const evidence = await readEvidence(settings, onProgress);
  const { prs = [] } = evidence.records;
  const before = reportOn(evidence, settings);

  const names = pseudonymsFor(key, given);
  const all = namingsIn(prs, names);
  const declared = DECLARATIONS.map(
    (option) => [option, (given[option] ?? []).flatMap((login) => loginsNamed(login, all))] as const,
  );
  const renamed = declared.flatMap(([, logins]) => logins.filter((one) => one.name !== one.pseudonym));
  const shown = [...new Set([...pseudonym.flatMap((name) => namesAskedFor(name, all)), ...renamed])];
  const rows = sortedBy(
    prs.map(redactor(names, given)),
    (pr) => pr.createdAt,
    (pr) => pr.key,
  );

  onProgress?.('Auditing the redacted rows');
  const after = await writeAside(out, fileText(out, rows), async (draft) => {
    const accounts = declared.map(([option, logins]) => [option, logins.map((one) => one.pseudonym)]);
    const asWritten = { columns: undefined, encoding: undefined, prs: draft };
    const report = await audit({ ...shared, ...Object.fromEntries(accounts), ...asWritten });
    checkSameFigures(before, report);
    return report;
  });

  const columns = ['kind', 'name', 'pseudonym'];
  const declareAgain = 'In a config for the redacted file, declare each account by its pseudonym too.';
  return {
    schema: 'recount.verdict/1',
    check: 'redact',
    outcome: 'pass',
    summary: `Wrote ${counted(rows.length, 'pull request')} without titles, bodies, addresses, URLs or head branches. Audited before and after: the same ${counted(Object.keys(after.metrics).length, 'metric')}.`,
    facts: { File: out, 'SHA-256': after.subject.inputs[0]?.sha256 ?? '' },
    findings: warningsOn(given, key, all, before),
    tables: { pseudonyms: { title: 'Pseudonyms, for claims and configs', columns, rows: shown } },
    sheet: 'pseudonyms',
    notes: [...(renamed.length > 0 ? [declareAgain] : []), ...STILL_REVEALED],
  };
}
