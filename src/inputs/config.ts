import { dirname, resolve } from 'node:path';
import type { Format } from '../model/format.js';
import { EVIDENCE_KINDS, type AuditOptions } from '../options/audit.js';
import { configFile } from '../options/config.js';
import { openInputs } from './files/inputs.js';
import { parseYaml } from './yaml.js';

export interface Config {
  /** Ready for `audit`, with every path made absolute. */
  readonly options: AuditOptions;
  readonly format: Format | undefined;
  readonly out: string | undefined;
}

/** Reads a YAML or JSON config. Its paths are relative to its own folder. */
export async function loadConfig(path: string): Promise<Config> {
  const file = await openInputs({ base: '.', tz: 'UTC' }).file('config', { path });
  const {
    $schema: _editor,
    schema: _version,
    format,
    out,
    ...options
  } = parseYaml(await file.text(), path, configFile);
  const beside = (relative: string): string => resolve(dirname(path), relative);
  const evidence = EVIDENCE_KINDS.map((kind) => [
    kind,
    options[kind]?.map((ref) => ({ ...ref, path: beside(ref.path) })),
  ]);
  return {
    options: {
      ...options,
      ...Object.fromEntries(evidence),
      ...(options.repo !== undefined && { repo: beside(options.repo) }),
      root: beside(options.root ?? '.'),
    },
    format,
    out: out === undefined ? undefined : beside(out),
  };
}
