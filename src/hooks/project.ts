import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { readTerms } from '../gates/done/terms.js';
import { withRepository, type Repository } from '../git/repository.js';
import { openInputs } from '../inputs/files/inputs.js';
import type { Contract } from '../model/contract.js';
import type { HookSettings } from '../options/hook.js';

/** The same contract that the DONE gate reads. Git is opened only if the contract is in a revision. */
export async function contractOf({
  contract,
  contract_from,
  repo = '.',
  engine,
}: HookSettings): Promise<Contract | undefined> {
  if (contract === undefined) return undefined;
  const read = async (repository?: Repository): Promise<Contract> =>
    (await readTerms({ contract, contract_from }, openInputs({ base: '.', tz: 'UTC' }), repository)).contract;
  return contract_from === undefined ? read() : withRepository(repo, engine, read);
}

/** What a contract's globs start from: the top of the checkout that the project is in, if it is in one. */
export async function rootOf({ repo = '.' }: HookSettings): Promise<string> {
  const project = await realpath(repo);
  for (let folder = project; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return folder;
  }
  return project;
}
