import { openInputs } from '../../inputs/files/inputs.js';
import { readContract } from '../../inputs/runs/contract.js';
import { scopeOf } from '../../model/scope.js';

/**
 * The glob of a contract file's `deny_scope` that a path falls under, if any, by the rule of `gate done`.
 * `path` is from the root of the repository, with `/`, and need not exist.
 */
export async function deniedByContract(contract: string, path: string): Promise<string | undefined> {
  const file = await openInputs({ base: '.', tz: 'UTC' }).file('contract', { path: contract });
  return scopeOf(await readContract(file)).deniedBy(path);
}
